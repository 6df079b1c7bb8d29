#include "cli/guard_actions.hpp"

#include <csignal>
#include <utility>

#include "cli/terminal/command_line.hpp"
#include "platform/serial_port.hpp"

namespace samepulse::cli {
namespace {

std::atomic<bool> stop_asked = false;

}  // namespace

GuardActions::GuardActions(const platform::Settings& settings)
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
  if (!settings.any()) return;
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(number, [](int /*number*/) { stop_asked = true; });
  std::signal(SIGPIPE, SIG_IGN);
  actions_.still_guarding();
  if (settings.session) heard_.wait(false);
}

void GuardActions::post(News news) {
  const std::scoped_lock lock(mutex_);
  news_.push_back(news);
  heard_ = true;
  heard_.notify_all();
}

std::vector<GuardActions::News> GuardActions::take_news() {
  if (!settings_.any()) return {};
  if (const double now_s = platform::boot_time_s(); now_s >= next_sign_s_) {
    next_sign_s_ = now_s + 0.5;
    actions_.still_guarding();
  }
  if (stop_asked) post({News::Kind::stop});
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

}  // namespace samepulse::cli
