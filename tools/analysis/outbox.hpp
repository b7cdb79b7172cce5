// Writes on a thread of its own, so that a client who is not reading holds up neither the searches nor its
// own further queries.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "gtp/streams.hpp"

namespace hayago::analysis {

// How often a waiting thread looks whether the client has gone.
inline constexpr std::chrono::milliseconds kHangUpPoll{200};

// Thread-safe. It writes all that it was given before it ends.
class Outbox {
 public:
  using Channel = void (gtp::Output::*)(std::string_view);

  explicit Outbox(gtp::Output& output) : output_(output), writer_([this] { write_until_closed(); }) {}
  ~Outbox();

  void post(Channel channel, std::string text);
  bool is_behind() const;
  bool is_unheard() const { return is_unheard_; }

 private:
  void write_until_closed();

  gtp::Output& output_;
  mutable std::mutex mutex_;
  std::condition_variable has_news_;
  std::deque<std::pair<Channel, std::string>> waiting_;
  bool is_closing_ = false;
  std::atomic<bool> is_unheard_ = false;
  std::thread writer_;
};

}  // namespace hayago::analysis
