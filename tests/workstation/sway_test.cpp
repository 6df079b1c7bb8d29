// A real desktop: headless sway, and swaylock with a password of the test's own. logind is a mock.
#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <csignal>

#include "io/open_recording.hpp"
#include "workstation/tied_guard.hpp"

namespace samepulse::workstation_test {
namespace {

namespace fs = std::filesystem;

constexpr double kHandOverS = 90;
constexpr double kOffSkinS = 12;
constexpr const char* kOwner = "data/bidmc/bidmc01.hea";
constexpr const char* kStranger = "data/bidmc/bidmc05.hea";
/// As grim gives a pixel.
constexpr const char* kDesk = "\x20\x60\xA0";
constexpr const char* kLockScreen = "\xA0\x20\x30";

/// The owner, then a flat line while the sensor changes hands, and then a stranger.
class HandOver : public io::Source {
 public:
  [[nodiscard]] const io::SourceInfo& info() const override { return owner_->info(); }

  std::optional<Frame> next() override {
    auto frame = (last_.time_s < kHandOverS ? owner_ : stranger_)->next();
    if (!frame) return frame;
    const double time_s = last_.time_s + 1 / info().rate_hz;
    if (time_s < kHandOverS || time_s > kHandOverS + kOffSkinS) last_ = *frame;
    last_.time_s = time_s;
    return last_;
  }

 private:
  std::unique_ptr<io::Source> owner_ = io::open_recording(test::shared(kOwner));
  std::unique_ptr<io::Source> stranger_ = io::open_recording(test::shared(kStranger));
  Frame last_;
};

class Sway : public TiedGuard {
 protected:
  /// Neither sway nor its guard may outlive the test.
  void TearDown() override {
    sway_.reset();
    as_user({program_, "stop"});
  }

  /// sway refuses to run as root, so under root the user is nobody.
  Words of_user(const Words& command) {
    Words words = samepulse({});
    words.pop_back();
    words.insert(words.end(), {fmt::format("PATH={}:{}:/usr/bin:/bin", folder_.path().string(),
                                           home_.path().string()),
                               "LANG=C.UTF-8", "XDG_CACHE_HOME=" + (folder_ / "cache").string()});
    if (user_ != ::getuid()) {
      words.insert(words.end(), {"setpriv", fmt::format("--reuid={}", user_),
                                 fmt::format("--regid={}", user_), "--clear-groups"});
    }
    words.insert(words.end(), command.begin(), command.end());
    return words;
  }

  test::Outcome as_user(Words command) {
    command.insert(command.begin(), {"env", "WAYLAND_DISPLAY=wayland-1"});
    return test::run(of_user(command));
  }

  void furnish() {
    fs::create_directories(home_ / "pam");
    folder_.write("passwords", fmt::format("{}:sesame:swaylock\n", ::getpwuid(user_)->pw_name));
    home_.write("pam/swaylock", fmt::format("auth required {} passdb={}\n", PAM_MATRIX,
                                            (folder_ / "passwords").string()));
    home_.write("pam/other", "auth required pam_deny.so\n");
    fs::copy_file(TEST_SWAYLOCK, folder_ / "swaylock");
    // sway has a variable of that name.
    fs::create_directory(folder_ / "my $mod; #1, 100%");
    fs::copy_file(program_, folder_ / "my $mod; #1, 100%/samepulse");
    program_ = folder_ / "my $mod; #1, 100%/samepulse";

    for (const char* folder : {".config/sway", ".config/swaylock"})
      fs::create_directories(home_ / folder);
    home_.write(".config/sway/config",
                "set $mod Mod4\nxwayland disable\noutput * mode 640x360 bg #2060a0 solid_color\n");
    home_.write(".config/swaylock/config", "daemonize\ncolor=a02030\n");
    test::run({"chown", "-R", std::to_string(user_), folder_.path(), home_.path()});
  }

  void start_sway() {
    sway_.emplace(of_user({"env", "XDG_SESSION_ID=1", "WLR_BACKENDS=headless",
                           "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1", "sway"}));
  }

  void plug_in(std::unique_ptr<io::Source> source) {
    sketch_.emplace(port_, std::move(source), 10);
    ASSERT_EQ(::chown(port_.c_str(), user_, static_cast<gid_t>(-1)), 0);
  }

  testing::AssertionResult shows(const char* colour) {
    const auto corner = [&] { return as_user({"grim", "-t", "ppm", "-g", "0,0 1x1", "-"}).out; };
    return testing::AssertionResult(eventually([&] { return corner().ends_with(colour); }))
           << as_user({program_, "status"}).out << sway_->err();
  }

  testing::AssertionResult goes_through(const std::string& states) {
    return testing::AssertionResult(eventually([&] { return journal_.states() == states; }))
           << journal_.states() << "\n"
           << as_user({program_, "status"}).out << sway_->err();
  }

  bool status_says(const std::string& part) {
    return eventually([&] { return has(as_user({program_, "status"}).out, part); });
  }

  /// A new keyboard's first keys may be lost, so it begins with one that only clears the line.
  void type(const std::string& password) {
    as_user(
        {"wtype", "-s", "300", "-k", "Escape", "-s", "300", password, "-k", "Return", "-s", "100"});
  }

  pid_t locker() { return std::stoi(test::read_file(home_ / "locker")); }

  uid_t user_ = ::getuid() == 0 ? 65'534 : ::getuid();
  std::optional<Sketch> sketch_;
  std::optional<Background> sway_;
};

TEST_F(Sway, AHandOverReallyLocksAndOnlyThePasswordEnrolsAgain) {
  const bool is_real = fs::exists(test::shared(kOwner)) && fs::exists(test::shared(kStranger));
  RecordProperty("pulses", is_real ? "recorded" : "simulated");
  furnish();
  const test::Outcome setup = as_user({program_, "setup", "--yes", "--sensor", port_, "--start-by",
                                       "sway", "--no-pulse-test", "--no-lock-test", "--no-start"});
  ASSERT_EQ(setup.exit_code, 0) << setup.err;

  plug_in(is_real ? std::make_unique<HandOver>()
                  : owner(sim::HandOver{sim::Person(2), kHandOverS, kOffSkinS}));
  desktop_.act(fmt::format("login 1 wayland {}", user_));
  start_sway();
  ASSERT_TRUE(goes_through("enrolling trusted"));
  ASSERT_TRUE(goes_through("enrolling trusted locked"));
  ASSERT_TRUE(shows(kLockScreen));

  // Neither a wrong password nor the locker's death or loss of its display lets the stranger in.
  type("guess");
  const Background keyboard(of_user({"env", "WAYLAND_DISPLAY=wayland-1", "wtype", "-s", "600000"}));
  for (const bool is_dropped : {false, true}) {
    const pid_t last = locker();
    ::kill(last, is_dropped ? SIGSTOP : SIGKILL);
    if (is_dropped) {
      // sway drops a client that falls so far behind, and swaylock then gives exit 0.
      as_user({"wtype", std::string(600, 'a')});
      ::kill(last, SIGCONT);
    }
    ASSERT_TRUE(
        eventually([&] { return !test::read_file(home_ / "locker").empty() && locker() != last; }));
    ASSERT_TRUE(status_says("screen   locked"));
    ASSERT_TRUE(shows(kLockScreen));
  }
  EXPECT_EQ(journal_.states(), "enrolling trusted locked");

  plug_in(is_real ? io::open_recording(test::shared(kOwner)) : owner());
  type("sesame");
  ASSERT_TRUE(goes_through("enrolling trusted locked enrolling trusted"));
  EXPECT_TRUE(shows(kDesk));

  // The user's own swaylock is there first. We can't see how it ends, so ours follows it.
  as_user({"swaylock"});
  sketch_.reset();
  ASSERT_TRUE(status_says("another swaylock is running"));
  type("sesame");
  ASSERT_TRUE(status_says("screen   locked"));
  ASSERT_TRUE(shows(kLockScreen));
  EXPECT_EQ(journal_.states(), "enrolling trusted locked enrolling trusted locked");

  // The sensor is lost for good, and the user gets out.
  type("sesame");
  ASSERT_TRUE(desktop_.comes_to("notices", "[Stop the guard]"));
  ASSERT_TRUE(status_says("state    enrolling"));
  EXPECT_EQ(as_user({program_, "stop"}).exit_code, 0);
  ASSERT_TRUE(shows(kLockScreen));
  type("sesame");
  EXPECT_TRUE(shows(kDesk));
}

TEST_F(Sway, ThePackagesFileStartsTheUnitAndAScriptsSwaylockIsKept) {
  furnish();
  fs::create_symlink(program_, home_ / "samepulse");
  home_.write(".config/sway/config",
              test::read_file(home_ / ".config/sway/config") +
                  test::read_file(test::source_tree("packaging/samepulse-guard.conf")));
  desktop_.act("run_manager");
  desktop_.act("unit samepulse-guard.service UnitFileState enabled");
  desktop_.act(fmt::format("login 1 wayland {}", user_));
  start_sway();
  ASSERT_TRUE(desktop_.comes_to("managed", "start samepulse-guard.service")) << sway_->err();
  ASSERT_TRUE(desktop_.comes_to("managed", "WAYLAND_DISPLAY=wayland-1"));

  // A sway in a window hands systemd its display too, and must not get the desk's lock.
  const Background nested(of_user(
      {"env", "XDG_SESSION_ID=1", "WAYLAND_DISPLAY=wayland-1", "WLR_RENDERER=pixman", "sway"}));
  ASSERT_TRUE(desktop_.comes_to("managed", "WAYLAND_DISPLAY=wayland-2")) << nested.err();

  // systemd is a mock, so the test starts the guard.
  const std::string settings = home_.write("named", "daemonize\ncolor=a02030\n");
  const Background guard(of_user(
      {program_, "guard", "-", "--config",
       home_.write(
           "guard.toml",
           fmt::format("lock-session = true\nlocker = ['sh', '-c', 'swaylock -efC {}; true']",
                       settings))}));
  ASSERT_TRUE(goes_through("enrolling"));
  EXPECT_EQ(as_user({program_, "lock"}).exit_code, 0);
  ASSERT_TRUE(shows(kLockScreen));
  const pid_t first = locker();
  ::kill(first, SIGKILL);
  ASSERT_TRUE(
      eventually([&] { return !test::read_file(home_ / "locker").empty() && locker() != first; }));
  ASSERT_TRUE(status_says("screen   locked"));
  EXPECT_EQ(journal_.states(), "enrolling locked");
  type("sesame");
  EXPECT_TRUE(goes_through("enrolling locked enrolling"));
}

}  // namespace
}  // namespace samepulse::workstation_test
