#include "platform/desktop/screen_saver.hpp"

#include <array>
#include <utility>

namespace samepulse::platform::desktop {

struct ScreenSaver::Kind {
  const char* program;
  /// Of its interface too.
  const char* name;
  const char* path;
};

namespace {

constexpr std::array<ScreenSaver::Kind, 3> kKinds{{
    {"xfce4-screensaver", "org.xfce.ScreenSaver", "/org/xfce/ScreenSaver"},
    {"mate-screensaver", "org.mate.ScreenSaver", "/org/mate/ScreenSaver"},
    {"light-locker", "org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver"},
}};
constexpr const ScreenSaver::Kind* kLightLocker = &kKinds.back();
constexpr std::chrono::seconds kAnswerWithin(2);
constexpr std::chrono::seconds kRefreshEvery(5);

}  // namespace

void ScreenSaver::step() try {
  if (bus_) bus_->dispatch();
  if (Clock::now() < refresh_at_) return;
  refresh_at_ = Clock::now() + kRefreshEvery;
  if (!bus_) connect();
  refresh();
} catch (const ActionError&) {
  lose_bus();
}

void ScreenSaver::ask() try {
  if (!bus_) connect();
  refresh();
  if (kind_ == nullptr) return;
  bus_->send({kind_->name, kind_->path, kind_->name, "Lock"});
  if (is_light_locker() && !active_) note(true, Sign::covered);
  // It may not reply to that, but has dealt with it once it answers this.
  refresh();
} catch (const ActionError&) {
  lose_bus();
}

void ScreenSaver::connect() {
  bus_.emplace(Bus::Kind::user, kAnswerWithin);
  bus_->on_signal({"org.freedesktop.DBus", nullptr, nullptr, "NameOwnerChanged"},
                  [this](sd_bus_message* signal) {
                    const char* name = "";
                    sd_bus_message_read(signal, "s", &name);
                    if (std::string_view(name).ends_with(".ScreenSaver")) refresh_at_ = {};
                  });
  bus_->on_signal({nullptr, nullptr, nullptr, "ActiveChanged"}, [this](sd_bus_message* signal) {
    int active = 0;
    if (sd_bus_message_get_sender(signal) != owner_ || is_light_locker()) return;
    if (sd_bus_message_read(signal, "b", &active) > 0) note(active != 0, Sign::opened);
    has_signalled_ = true;
  });
}

void ScreenSaver::refresh() {
  std::string owner;
  for (const Kind& kind : kKinds) {
    owner = bus_->owner_of(kind.name);
    // KDE and GNOME have that name too.
    if (&kind == kLightLocker && !owner.empty() && bus_->program_of(owner) != kind.program)
      owner.clear();
    if (owner.empty()) continue;
    kind_ = &kind;
    break;
  }
  if (std::exchange(owner_, owner) != owner) {
    note(false, Sign::broken);
    if (!owner.empty()) signs_.push_back(Sign::arrived);
  }
  if (owner.empty() || is_light_locker()) return;

  const auto reply = bus_->call({owner.c_str(), kind_->path, kind_->name, "GetActive"});
  int active = 0;
  Bus::check(sd_bus_message_read(reply.get(), "b", &active));
  has_signalled_ = false;
  bus_->dispatch();
  if (!has_signalled_) note(active != 0, Sign::broken);
}

void ScreenSaver::note(bool covered, Sign otherwise) {
  if (std::exchange(covered_, covered) != covered)
    signs_.push_back(covered ? Sign::covered : otherwise);
}

void ScreenSaver::note_active(bool active) {
  if (std::exchange(active_, active) && !active && is_light_locker()) note(true, Sign::covered);
}

void ScreenSaver::note_unlock() {
  if (is_light_locker()) note(false, Sign::opened);
}

void ScreenSaver::lose_bus() {
  bus_.reset();
  refresh_at_ = Clock::now() + kRefreshEvery;
  note(false, Sign::broken);
}

bool ScreenSaver::is_light_locker() const {
  return kind_ == kLightLocker && !owner_.empty();
}

std::string ScreenSaver::name() const {
  return kind_ != nullptr ? kind_->program : "";
}

}  // namespace samepulse::platform::desktop
