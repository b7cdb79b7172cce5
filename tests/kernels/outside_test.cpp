#include <doctest/doctest.h>
#include <zlib.h>

#include "engine/model/model.hpp"
#include "kernels/backends.hpp"
#include "kernels/cpu/outside_batch.hpp"
#include "tests/kernels/outside_reference.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/temporary_folder.hpp"

namespace hayago {
namespace {

using test::OutsideFile;
using test::OutsideShape;

// Every kind of layer, and the fewest weights.
const OutsideShape kEveryLayer{.version = 17, .blocks = "r(p)af", .trunk = 8, .middle = 8, .head = 8};

std::vector<OutsideShape> each_kind_of_block() {
  using enum outside::Activation;
  return {
      {.blocks = "rpr", .trunk = 40, .stem_side = 5},
      {.blocks = "(pr)(r(r))", .middle = 16, .pooled = 40, .head = 24, .activation = kMish},
      {.blocks = "r", .stem_side = 1, .activation = kNone, .tip = OutsideShape::kPointNorm},
      {.blocks = "afr", .rotation = OutsideShape::kFixed, .key_width = 32, .value_width = 48},
      {.blocks = "(af)", .activation = kSilu, .tip = OutsideShape::kBoardNorm, .heads = 4, .key_heads = 2},
      {.blocks = "fa", .middle = 72, .rotation = OutsideShape::kNoRotation, .heads = 1, .key_width = 64}};
}

void fill_randomly(std::span<outside::Input> inputs) {
  std::minstd_rand random;
  for (outside::Input& input : inputs) {
    for (std::uint32_t& planes : input.planes) planes = random() % (1 << outside::Input::kPlanes);
    for (float& number : input.numbers) number = static_cast<float>(random() % 201) / 100 - 1;
  }
}

std::vector<float> numbers_of(const outside::Output& output, BoardSize size) {
  std::vector<float> numbers(output.scalars.begin(), output.scalars.end());
  numbers.insert(numbers.end(), output.ownership.begin(), output.ownership.begin() + size.points());
  for (const auto& logits : output.logits)
    numbers.insert(numbers.end(), logits.begin(), logits.begin() + size.points() + 1);
  return numbers;
}

std::vector<float> answer(outside::Batch& batch, BoardSize size, int count = 1) {
  batch.submit(size, count);
  batch.wait();
  return numbers_of(batch.output(count - 1), size);
}

std::vector<float> answer(const Weights& weights) {
  const auto batch = make_cpu_backend(weights)->make_outside_batch(1);
  fill_randomly(batch->inputs());
  return answer(*batch, 5);
}

// For outputs near 1, after products of 16 bits.
bool are_close_outputs(float a, float b) { return std::abs(a - b) < 0.003F; }

// The second of two positions, with each instruction set, and with one batch for all sizes.
void check_against_reference(const OutsideShape& shape, std::initializer_list<BoardSize> sizes) {
  CAPTURE(shape.version);
  CAPTURE(shape.blocks);
  const OutsideFile file(shape);
  std::vector<std::unique_ptr<outside::Batch>> batches;
  for (const cpu::NetworkLoops* loops : cpu::usable_loops()) {
    batches.push_back(
        cpu::make_outside_batch(cpu::pack_program(test::outside_program(file.bytes), loops), 2));
    fill_randomly(batches.back()->inputs());
  }
  for (const BoardSize size : sizes) {
    CAPTURE(size.points());
    const std::vector<float> expected =
        numbers_of(test::OutsideReference(shape, file, size).evaluate(batches[0]->inputs()[1]), size);
    for (const auto& batch : batches)
      CHECK(std::ranges::equal(answer(*batch, size, 2), expected, are_close_outputs));
  }
}

TEST_CASE("the CPU runs each model version of an outside network") {
  for (int version = 8; version <= 17; ++version)
    check_against_reference({.version = version, .trunk = 16, .middle = 8, .head = 8}, {{3, 5}});
}

TEST_CASE("the CPU runs each kind of outside block") {
  for (const OutsideShape& shape : each_kind_of_block()) check_against_reference(shape, {{7, 5}});
}

TEST_CASE("the CPU runs an outside network on every shape of board") {
  check_against_reference({.blocks = "p", .trunk = 8, .middle = 8, .head = 8, .stem_side = 1},
                          {2, 25, {25, 2}, 19});
  check_against_reference({.blocks = "a", .trunk = 8, .head = 8, .heads = 1}, {2, {25, 5}, {2, 25}, 4});
}

// Weights in step with the inputs give the largest sums, and a lone weight gives the largest 16-bit value.
TEST_CASE("the CPU's integer products do not overflow") {
  constexpr int kInputs = outside::Input::kPlanes + outside::Input::kNumbers;
  const auto answer_with = [](const cpu::NetworkLoops* loops, int used) {
    outside::Program program = *test::outside_program(OutsideFile({.blocks = "r", .stem_side = 1}).bytes);
    auto& stem = std::get<outside::Convolve>(program.steps[1]);
    for (int i = 0; i < std::ssize(stem.weights); ++i)
      stem.weights[i] = i % program.tensors[stem.source] < used ? 1 / static_cast<float>(used) : 0;
    const auto batch =
        cpu::make_outside_batch(cpu::pack_program(std::make_shared<outside::Program>(program), loops), 1);
    batch->inputs()[0].planes.fill((1 << outside::Input::kPlanes) - 1);
    batch->inputs()[0].numbers.fill(1);
    return answer(*batch, 2);
  };
  for (const cpu::NetworkLoops* loops : cpu::usable_loops())
    for (const int used : {1, kInputs})
      CHECK(std::ranges::equal(answer_with(loops, used), answer_with(loops, kInputs / 2), are_close_outputs));
}

TEST_CASE("an outside network's answer does not depend on the rest of its batch") {
  const auto batch = make_cpu_backend(*test::weights_with(kEveryLayer))->make_outside_batch(7);
  fill_randomly(batch->inputs());
  for (const BoardSize size : {9, 25}) {
    const std::vector<float> last = answer(*batch, size, 7);
    std::swap(batch->inputs()[0], batch->inputs()[6]);
    CHECK(answer(*batch, size) == last);
  }
  CHECK_THROWS_AS(batch->submit(9, 8), std::invalid_argument);
  CHECK_THROWS_AS(make_cpu_backend(*embedded_weights())->make_outside_batch(1), std::invalid_argument);
}

TEST_CASE("an outside network's steps are few, and share their tensors") {
  const auto program =
      test::outside_program(OutsideFile({.blocks = "(rr)(rr)(rr)", .trunk = 16, .middle = 8}).bytes);
  CHECK(program->steps.size() == 2 + 3 * 6 + 1);
  CHECK(program->tensors.size() == 7);  // The input, the heads', two of the trunk and three inside a block.
  int kept = 0;
  for (const outside::Step& step : program->steps) {
    const auto* convolve = std::get_if<outside::Convolve>(&step);
    if (!convolve) continue;
    CHECK((convolve->source != convolve->sums && convolve->source != convolve->finished));
    kept += convolve->keeps_sums;
  }
  CHECK(kept == 3 * 3 + 1);  // What a block adds to, and the heads'.
  const outside::Multipliers& by = program->multipliers;
  CHECK(std::array{by.score_mean, by.score_stdev, by.lead, by.value_error, by.score_error} ==
        std::array<float, 5>{21, 22, 23, 0.5, 150});
}

std::string gzipped(const std::string& bytes) {
  const test::TemporaryFolder folder;
  gzFile file = gzopen((folder.path() / "packed").c_str(), "wb1");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return test::file_contents(folder.path() / "packed");
}

// The file's name does not tell its kind.
Weights loaded(const std::string& bytes) {
  const test::TemporaryFolder folder;
  Weights weights = *embedded_weights();
  weights.network = embedded_network();
  load_network(folder.write("file", bytes), weights);
  return weights;
}

TEST_CASE("an outside network is the same as text or binary, packed or not") {
  OutsideShape shape = kEveryLayer;
  const std::vector<float> expected = answer(*test::weights_with(shape));
  for (const bool is_text : {false, true}) {
    shape.is_text = is_text;
    const std::string bytes = OutsideFile(shape).bytes;
    CHECK(answer(loaded(bytes)) == expected);
    CHECK(answer(loaded(gzipped(bytes))) == expected);
    CHECK(loaded(bytes).network == nullptr);
  }
}

void check_not_loaded(std::string_view cause, const std::string& bytes) {
  test::check_error<std::runtime_error>(cause, [&] { loaded(bytes); });
}

std::string replaced(std::string bytes, std::string_view old, std::string_view text) {
  return bytes.replace(bytes.find(old), old.size(), text);
}

TEST_CASE("an outside network that Hayago cannot run is refused with the cause") {
  const std::string good = OutsideFile(kEveryLayer).bytes;
  const auto check_edit = [&](std::string_view cause, std::string_view old, std::string_view text) {
    check_not_loaded(cause, replaced(good, old, text));
  };
  check_edit("model version is 7, and Hayago runs versions 8 to 17", "\n17\n", "\n7\n");
  check_edit("model version is 18", "\n17\n", "\n18\n");
  check_edit("takes 23 planes", "\n22\n", "\n23\n");
  check_edit("human-style", "150\n0\n", "150\n1\n");
  check_edit("option of a later KataGo", "0\ntrunk", "1\ntrunk");
  check_edit("multiplier must be positive", "\n150\n", "\n-1\n");
  check_edit("dilation must be 1, not 2, in conv", "22\n8\n1\n1\n", "22\n8\n2\n2\n");
  check_edit("inputs must be 8, not 16", "conv\n3\n3\n8\n", "conv\n3\n3\n16\n");
  check_edit("block dilated_block is unknown", "ordinary_block", "dilated_block");
  check_edit("ACTIVATION_GELU is unknown", "RELU", "GELU");
  check_edit("must use SwiGLU", "ffn_block\nblock\n8\n8\n1", "ffn_block\nblock\n8\n8\n0");
  check_edit("key heads must divide", "attention_block\nblock\n2\n1", "attention_block\nblock\n2\n3");
  check_edit("blocks must be from 1 to 1000", "trunk\n4\n", "trunk\n4000000000\n");
  check_not_loaded("multiple of 8 up to 4096, not 12", OutsideFile({.head = 12}).bytes);
  check_not_loaded("multiple of 16, not 24", OutsideFile({.blocks = "a", .key_width = 24}).bytes);
  check_not_loaded("nested over 4 deep", OutsideFile({.blocks = "(((((r)))))", .middle = 8}).bytes);
}

TEST_CASE("a damaged outside network is refused with the cause") {
  OutsideShape shape = kEveryLayer;
  const std::string good = OutsideFile(shape).bytes;
  shape.is_text = true;
  const std::string text = OutsideFile(shape).bytes;
  const std::string packed = gzipped(good);
  for (const std::string& whole : {good, text, packed})
    for (const std::size_t length : {std::size_t{40}, whole.size() / 2, whole.size() - 3})
      check_not_loaded("it is cut off", whole.substr(0, length));
  for (const std::size_t place : {packed.size() / 2, packed.size() - 6}) {
    std::string flipped = packed;
    flipped[place] ^= 1;
    check_not_loaded("it is damaged: gzip", flipped);
  }
  for (const std::string& other : {std::string(), std::string("(;GM[1])\n"), gzipped(std::string(999, '\0'))})
    check_not_loaded("not a network in Hayago's or KataGo's format", other);
  check_not_loaded("data follows", good + good);
  check_not_loaded("run of spaces", good + std::string(999, ' '));
  check_not_loaded("x is not a number", replaced(text, "8\n1\n1\n", "8\n1\n1\nx "));
  check_not_loaded("not finite", replaced(text, "8\n1\n1\n", "8\n1\n1\n1e39 "));
  check_not_loaded("not finite", replaced(good, "@BIN@", "@BIN@\xff\xff\xff\x7f"));
  check_not_loaded("normalisation is not finite",
                   replaced(text, "0.125\n1\n1\n", "0.125\n1\n1\n0 0 0 0 0 0 0 0 -1 "));
}

TEST_CASE("a small file cannot unpack into a large network") {
  const std::string start = "bomb 8 22 19 trunk 1 4096 8 8 8 8 conv 9 9 22 4096 1 1 @BIN@";
  const std::string mebibyte = gzipped(std::string(1 << 20, '\0'));
  std::string bomb = gzipped(start);
  for (int i = 0; i < 25; ++i) bomb += mebibyte;
  check_not_loaded("unpacks to over 20 times its size", bomb);
  check_not_loaded("it is cut off", start);
}

// With both kernels, and one batch for all sizes, so that each finds what the last left in its workspace.
void check_gpu_against_cpu(const OutsideShape& shape, std::initializer_list<BoardSize> sizes, int count) {
  constexpr float kTolerance = 0.03F;
  CAPTURE(shape.blocks);
  const auto weights = test::weights_with(shape);
  for (const NetworkKernel kernel : {NetworkKernel::kFastest, NetworkKernel::kGeneral}) {
    const auto cuda = test::cuda_or_skip(*weights, kernel);
    if (cuda == nullptr) return;
    const auto cpu = make_cpu_backend(*weights);
    const auto found = cuda->make_outside_batch(count);
    const auto expected = cpu->make_outside_batch(count);
    fill_randomly(found->inputs());
    fill_randomly(expected->inputs());
    for (const BoardSize size : sizes) {
      CAPTURE(kernel);
      CAPTURE(size.points());
      answer(*found, size, count);
      answer(*expected, size, count);
      const auto are_close_outputs = [](float a, float b) { return std::abs(a - b) < kTolerance; };
      for (int i = 0; i < count; ++i) {
        REQUIRE(std::ranges::equal(numbers_of(found->output(i), size), numbers_of(expected->output(i), size),
                                   are_close_outputs));
      }
    }
  }
}

TEST_SUITE("gpu") {
  TEST_CASE("the GPU runs each kind of outside block as the CPU does") {
    for (const OutsideShape& shape : each_kind_of_block())
      check_gpu_against_cpu(shape, {19, 2, 25, {13, 7}, 9, 13, {2, 25}}, 5);
  }

  TEST_CASE("the GPU runs outside networks of the published widths") {
    check_gpu_against_cpu(
        {.blocks = "(pr)", .trunk = 512, .middle = 256, .activation = outside::Activation::kMish}, {19}, 2);
    check_gpu_against_cpu({.blocks = "(af)",
                           .trunk = 384,
                           .middle = 192,
                           .heads = 6,
                           .key_heads = 6,
                           .key_width = 32,
                           .value_width = 32},
                          {19}, 2);
  }

  TEST_CASE("the GPU takes an outside batch that outgrows its workspace") {
    check_gpu_against_cpu({.blocks = "p", .trunk = 8, .middle = 8, .head = 8}, {25}, 400);
  }
}

}  // namespace
}  // namespace hayago
