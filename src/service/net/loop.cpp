#include "service/net/loop.hpp"

#include <sys/resource.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>

namespace samepulse::net {

namespace asio = boost::asio;
using boost::system::error_code;

Loop::Loop() : context_(std::make_unique<asio::io_context>(1)) {}
Loop::~Loop() = default;

void Loop::run() {
  const auto work = asio::make_work_guard(*context_);
  context_->restart();
  context_->run();
}

void Loop::stop() {
  context_->stop();
}

void Loop::post(Task task) {
  asio::post(*context_, std::move(task));
}

void Loop::after(double delay_s, Task task) {
  const auto timer = std::make_shared<asio::steady_timer>(
      *context_, std::chrono::microseconds(static_cast<std::int64_t>(delay_s * 1e6)));
  timer->async_wait([timer, task = std::move(task)](error_code) { task(); });
}

void Loop::every(double period_s, Task task) {
  after(period_s, [this, period_s, task = std::move(task)] {
    every(period_s, task);
    task();
  });
}

void Loop::on_termination(Task task) {
  const auto signals = std::make_shared<asio::signal_set>(*context_, SIGTERM, SIGINT, SIGHUP);
  signals->async_wait([this, signals, task = std::move(task)](error_code, int) {
    // A second signal must not cut the clean end short.
    on_termination([] {});
    task();
  });
}

Worker::Worker(Loop& loop) : loop_(loop), thread_(std::make_unique<asio::thread_pool>(1)) {}
Worker::~Worker() = default;

void Worker::run(Job job) {
  asio::post(*thread_, [&loop = loop_, job = std::move(job)]() mutable {
    // What the job holds is let go on the loop's thread, which it belongs to.
    Task then = job();
    loop.post([then = std::move(then), job = std::move(job)] { then(); });
  });
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace samepulse::net
