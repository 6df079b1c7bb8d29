#include "cli/guard_actions.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>

#include "cli/terminal/command_line.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::cli {
namespace {

/// A file or a reader that is stuck can't keep the program from ending for longer.
constexpr unsigned kEndWithinS = 30;

std::atomic<int> stop_signal = 0;

void ask_to_stop(int number) {
  if (stop_signal.exchange(number) == 0) ::alarm(kEndWithinS);
}

}  // namespace

GuardActions::GuardActions(const platform::Settings& settings, bool must_finish)
    : settings_(settings),
      actions_(
          settings,
          {.unlocked = [this] { post({News::Kind::unlocked}); },
           .locked = [this](session::Reason reason) { post({News::Kind::locked, reason}); },
           .ended =
               [this](const std::string& reason) {
                 terminal::print_message("samepulse: " + reason);
                 post({News::Kind::stop});
               },
           .trouble =
               [](const std::string& text) { terminal::print_message("samepulse: " + text); }}) {
  if (!settings.any() && !must_finish) return;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a guard that only watches goes on.
    if (std::signal(number, ask_to_stop) == SIG_IGN && !settings.any())
      std::signal(number, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
  actions_.still_guarding();
  if (settings.session) heard_.wait(false);
}

void GuardActions::obey_signal() {
  if (stop_signal == 0) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

void GuardActions::post(News news) {
  const std::scoped_lock lock(mutex_);
  news_.push_back(news);
  heard_ = true;
  heard_.notify_all();
}

std::vector<GuardActions::News> GuardActions::take_news() {
  if (!settings_.any() && stop_signal == 0) return {};
  if (const double now_s = platform::boot_time_s(); now_s >= next_sign_s_) {
    next_sign_s_ = now_s + 0.5;
    actions_.still_guarding();
  }
  if (stop_signal != 0) post({News::Kind::stop});
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace samepulse::cli
