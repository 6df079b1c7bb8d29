#pragma once

#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
class thread_pool;
}  // namespace boost::asio

namespace samepulse::net {

using Task = std::function<void()>;

/// One thread's sockets and timers. It must outlive them.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Until `stop`.
  void run();
  /// These two may be called from any thread.
  void stop();
  void post(Task task);

  void after(double delay_s, Task task);
  void every(double period_s, Task task);
  /// SIGTERM, SIGINT and SIGHUP.
  void on_termination(Task task);

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

/// Slow work, which returns what to do with its result on the loop's thread.
using Job = std::function<Task()>;

/// A thread that does jobs in order. Those still waiting at its end are dropped.
class Worker {
 public:
  explicit Worker(Loop& loop);
  ~Worker();

  /// The job must not throw.
  void run(Job job);

 private:
  Loop& loop_;
  std::unique_ptr<boost::asio::thread_pool> thread_;
};

/// Lets the process have as many sockets as the system allows it.
void raise_descriptor_limit();

}  // namespace samepulse::net
