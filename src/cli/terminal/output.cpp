#include "cli/terminal/output.hpp"

#include <fcntl.h>

#include <stdexcept>

#include "io/descriptor.hpp"
#include "platform/line_queue.hpp"

namespace samepulse::terminal {
namespace {

using io::write_all;
using platform::LineQueue;

LineQueue* results = nullptr;
LineQueue* messages = nullptr;

}  // namespace

void print_result(const std::string& line) {
  const std::string text = line + "\n";
  if (!(results != nullptr ? results->put_and_check(text) : write_all(STDOUT_FILENO, text)))
    throw std::runtime_error("standard output can't be written");
}

void print_message(const std::string& line) {
  const std::string text = line + "\n";
  messages != nullptr ? messages->put(text) : void(write_all(STDERR_FILENO, text));
}

void never_wait_for_readers() {
  if (results != nullptr) return;
  // A stream that was closed would lend its number to the next socket, and lines would go there.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
  results = &LineQueue::make(STDOUT_FILENO);
  messages = &LineQueue::make(STDERR_FILENO);
}

void finish_output() {
  if (results == nullptr) return;
  results->settle();
  messages->settle();
}

}  // namespace samepulse::terminal
