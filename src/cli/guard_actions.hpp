#pragma once

#include <atomic>
#include <mutex>

#include "platform/actions.hpp"

namespace samepulse::cli {

/// The actions of `guard`, with what they and the signals report gathered for its one thread.
class GuardActions {
 public:
  struct News {
    enum class Kind { unlocked, locked, stop };
    Kind kind;
    session::Reason reason = session::Reason::stopped;
  };

  /// With an action set, or with `must_finish`, SIGINT, SIGTERM and SIGHUP become news. With a
  /// session, it returns once there is news of whether that is locked.
  GuardActions(const platform::Settings& settings, bool must_finish);

  /// Ends the program by the signal that was held back, if one was.
  static void obey_signal();

  [[nodiscard]] const platform::Settings& settings() const { return settings_; }
  [[nodiscard]] const std::string& session() const { return actions_.session(); }

  void act_on(const session::Event& event) { actions_.act_on(settings_.device, event); }
  void advise(const std::string& text) { actions_.advise(text); }
  void explain_end(const std::string& why) { actions_.explain_end(why); }
  /// It is also the sign of life, and cheap enough to call for each frame.
  std::vector<News> take_news();

 private:
  void post(News news);

  platform::Settings settings_;
  std::mutex mutex_;
  std::vector<News> news_;
  std::atomic<bool> heard_ = false;
  double next_sign_s_ = 0;
  /// Last, since its threads post until it has gone.
  platform::Actions actions_;
};

}  // namespace samepulse::cli
