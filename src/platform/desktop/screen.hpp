#pragma once

#include "platform/desktop/locker_program.hpp"
#include "platform/desktop/logind.hpp"
#include "platform/desktop/screen_saver.hpp"

namespace samepulse::platform::desktop {

/// One session's screen, whichever locker it has: one that sets logind's `LockedHint`, a
/// `ScreenSaver`, or a `LockerProgram`.
class Screen {
 public:
  /// `settings` must outlive it. A locker that we run prints to the descriptor `output`.
  Screen(const Settings& settings, std::string session, int output);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  [[nodiscard]] const std::string& session() const { return session_; }
  /// For people.
  [[nodiscard]] std::string locker() const;
  /// Why this desktop can't be guarded, if that is known.
  [[nodiscard]] std::optional<std::string> fault();

  /// Locks, or ends the grace time of a lock. `logind` is null while that can't be reached.
  void ask(Logind* logind);
  /// The same, with no locker of ours.
  void ask_desktop(Logind* logind);
  /// Asks, and waits for the locker. Throws `ActionError` if it doesn't answer.
  void lock_and_confirm(Logind* logind);
  /// Only waits for it.
  bool comes_to_be_locked(Logind* logind);
  /// What to tell the user when it doesn't.
  [[nodiscard]] std::string unanswered() const;

  void see(const Login& login);
  void hear(Logind::News news);
  /// Its hint may change unseen from here on.
  void lose_logind();

  /// What has happened since the last call, in order. `covered` is followed by `opened` or
  /// `broken`.
  Signs signs();
  [[nodiscard]] bool is_covered() const { return cover_ != Cover::none; }
  /// From when it is asked for a lock until the password, if the locker is one that we run.
  [[nodiscard]] bool runs_locker() const { return program_.has_value(); }
  /// Whether we would run a locker and one is there already, so that we can't learn how it ends.
  [[nodiscard]] bool has_rival() const;

 private:
  enum class Cover { none, desktops, ours };

  [[nodiscard]] std::vector<std::string> command() const;
  void note_hint(bool locked);
  void gather();
  void pass_on(Signs& heard, Cover whose);

  const Settings& settings_;
  std::string session_;
  int output_;

  Signs of_desktop_;
  Signs of_program_;
  Signs signs_;
  Cover cover_ = Cover::none;
  bool hint_ = false;
  ScreenSaver saver_{of_desktop_};
  /// From when a lock is asked for until its password.
  std::optional<LockerProgram> program_;
};

}  // namespace samepulse::platform::desktop
