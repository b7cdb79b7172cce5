#include "engine/search/flight.hpp"

#include <limits>

namespace hayago {
namespace {

// Takes places for the `items` of all cargoes at once, and gives each its part as its `ticket`.
template <class Work, class Items, class Put>
void send_cargoes(BatchQueue<Work>& queue, std::span<Cargo* const> cargoes, Items Cargo::* items,
                  typename BatchQueue<Work>::Ticket Cargo::* ticket, Put put) {
  const auto count_of = [&](const Cargo* cargo) { return static_cast<int>((cargo->*items).size()); };
  int count = 0;
  for (const Cargo* cargo : cargoes) count += count_of(cargo);
  if (count == 0) return;
  auto whole = queue.add(count, [&](Work& work, int first) {
    for (const Cargo* cargo : cargoes) put(work, std::exchange(first, first + count_of(cargo)), *cargo);
  });
  for (Cargo* cargo : cargoes) {
    if (count_of(cargo) > 0) cargo->*ticket = whole;
    whole.first += count_of(cargo);
  }
}

template <class Queues, class MakeRecipe>
auto& queue_for(std::mutex& mutex, Queues& queues, const typename Queues::key_type& key,
                MakeRecipe make_recipe) {
  const std::scoped_lock lock(mutex);
  const auto found = queues.find(key);
  return (found != queues.end() ? found : queues.try_emplace(key, make_recipe()).first)->second;
}

}  // namespace

MergedPlayouts::MergedPlayouts(std::unique_ptr<Batch> batch, const PlayoutShape& shape)
    : batch_(std::move(batch)),
      job_{.kind = shape.kind,
           .seed = shape.seed,
           .collect_amaf = shape.collect_amaf,
           .collect_ownership = shape.collect_ownership} {}

void MergedPlayouts::put(int first, const PlayoutRoot& root, std::span<const Leaf> leaves) {
  if (leaves.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (job_.roots.empty() || job_.roots.back() != root) job_.roots.push_back(root);
  for (const Leaf& leaf : leaves) (batch_->leaves()[first++] = leaf).root = job_.roots.size() - 1;
}

void MergedPlayouts::submit(int count) {
  batch_->submit(job_, count);
  job_.roots.clear();
}

void DeviceQueues::send_questions(Backend& backend, const Model& model, BoardSize size,
                                  std::span<Cargo* const> cargoes) {
  auto& queue = queue_for(mutex_, models_, {&backend, &model, size}, [&] {
    const Batching batching = model.batching(backend.info().limits, size);
    return BatchQueue<ModelBatch>::Recipe{
        batching.size, batching.enough_running,
        [&](int capacity) { return model.make_batch(backend, capacity); },
        [size](ModelBatch& batch, int count) { batch.submit(size, count); }};
  });
  send_cargoes(queue, cargoes, &Cargo::questions, &Cargo::answers,
               [](ModelBatch& batch, int place, const Cargo& cargo) {
                 for (const Question& question : cargo.questions) batch.encode(place++, question);
               });
}

void DeviceQueues::send_leaves(Backend& backend, const PlayoutShape& shape, std::span<Cargo* const> cargoes) {
  auto& queue = queue_for(mutex_, playouts_, {&backend, shape}, [&] {
    return BatchQueue<MergedPlayouts>::Recipe{
        shape.batch_size, shape.is_merged ? 0 : std::numeric_limits<int>::max(),
        [&backend, shape](int capacity) {
          return std::make_unique<MergedPlayouts>(backend.make_batch(capacity), shape);
        },
        &MergedPlayouts::submit};
  });
  send_cargoes(queue, cargoes, &Cargo::leaves, &Cargo::playouts,
               [](MergedPlayouts& batch, int first, const Cargo& cargo) {
                 batch.put(first, *cargo.root, cargo.leaves);
               });
}

}  // namespace hayago
