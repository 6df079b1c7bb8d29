#pragma once

#include <csignal>
#include <thread>
#include <utility>

namespace samepulse::platform {

/// A thread that takes no signal, so that none cuts a lock short.
template <typename Work>
std::thread quiet_thread(Work work) {
  return std::thread([work = std::move(work)] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    work();
  });
}

}  // namespace samepulse::platform
