#include "tools/analysis/outbox.hpp"

namespace hayago::analysis {
namespace {

constexpr std::size_t kLinesBehind = 256;

}  // namespace

Outbox::~Outbox() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  has_news_.notify_one();
  writer_.join();
}

void Outbox::post(Channel channel, std::string text) {
  const std::scoped_lock lock(mutex_);
  waiting_.emplace_back(channel, std::move(text));
  has_news_.notify_one();
}

bool Outbox::is_behind() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size() >= kLinesBehind;
}

void Outbox::write_until_closed() {
  for (std::unique_lock lock(mutex_); !is_closing_ || !waiting_.empty();) {
    is_unheard_ = output_.is_closed();
    if (waiting_.empty()) {
      has_news_.wait_for(lock, kHangUpPoll);
      continue;
    }
    const auto [channel, text] = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    (output_.*channel)(text);
    lock.lock();
  }
}

}  // namespace hayago::analysis
