#include "platform/desktop/notifier.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "platform/desktop/status_file.hpp"
#include "platform/quiet_thread.hpp"

namespace samepulse::platform::desktop {
namespace {

constexpr const char* kName = "org.freedesktop.Notifications";
constexpr const char* kPath = "/org/freedesktop/Notifications";
constexpr const char* kStop = "stop";
constexpr std::chrono::seconds kAnswerWithin(5);
constexpr std::chrono::milliseconds kTick(100);
constexpr std::chrono::seconds kRetryEvery(3);
/// Or a server that can't start, as at a console, would be started for ever.
constexpr int kMostTries = 20;

/// Names the notice that the last guard left up, which the next one's replaces.
std::optional<std::filesystem::path> left_file() try {
  return runtime_folder() / "notice";
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

Notifier::Notifier(std::function<void()> stop)
    : stop_(std::move(stop)), thread_(quiet_thread([this] { work(); })) {}

Notifier::~Notifier() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
  if (const auto file = left_file(); shown_ && file)
    std::ofstream(*file) << server_ << ' ' << number_;
}

void Notifier::show(std::optional<Notice> notice) {
  const std::scoped_lock lock(mutex_);
  wanted_ = std::move(notice);
  changed_.notify_one();
}

void Notifier::work() {
  std::optional<Notice> wanted;
  int failures = 0;
  for (bool stopping = false; !stopping;) {
    {
      std::unique_lock lock(mutex_);
      const auto has_news = [&] { return stopping_ || wanted_ != wanted; };
      if (!wanted || failures >= kMostTries) changed_.wait(lock, has_news);
      changed_.wait_for(lock, failures > 0 ? kRetryEvery : kTick, has_news);
      if (std::exchange(wanted, wanted_) != wanted_) failures = 0;
      stopping = stopping_;
    }
    try {
      if (bus_) bus_->dispatch();
      if (wanted != shown_) send(wanted);
      failures = 0;
    } catch (const ActionError&) {
      bus_.reset();
      shown_.reset();
      ++failures;
    }
  }
}

void Notifier::connect() {
  bus_.emplace(Bus::Kind::user, kAnswerWithin);
  bus_->on_signal({nullptr, kPath, kName, "ActionInvoked"}, [this](sd_bus_message* signal) {
    std::uint32_t number = 0;
    const char* action = "";
    sd_bus_message_read(signal, "us", &number, &action);
    if (sd_bus_message_get_sender(signal) == server_ && number == number_ && shown_ &&
        shown_->offers_stop && std::string_view(action) == kStop)
      stop_();
  });
}

void Notifier::send(const std::optional<Notice>& notice) {
  if (!bus_) connect();
  if (!notice) {
    bus_->call({server_.c_str(), kPath, kName, "CloseNotification"}, "u",
               std::exchange(number_, 0));
    shown_.reset();
    return;
  }
  if (const auto file = left_file(); server_.empty() && file)
    std::ifstream(*file) >> server_ >> number_;
  // To another server, that number is someone else's.
  if (bus_->owner_of(kName) != server_) number_ = 0;
  const auto request =
      bus_->request({kName, kPath, kName, "Notify"}, "susss", "samepulse", number_,
                    "system-lock-screen", notice->summary.c_str(), as_text(notice->body).c_str());
  // There is no "default" action, which any click on the notification would take.
  Bus::check(sd_bus_message_append(request.get(), "as", notice->offers_stop ? 2 : 0, kStop,
                                   "Stop the guard"));
  Bus::check(sd_bus_message_append(request.get(), "a{sv}i", 1, "urgency", "y",
                                   notice->urgent ? 2 : 1, notice->urgent ? 0 : -1));
  const auto reply = bus_->call(request);
  Bus::check(sd_bus_message_read(reply.get(), "u", &number_));
  server_ = sd_bus_message_get_sender(reply.get());
  shown_ = notice;
}

/// D-Bus takes only UTF-8, which a path or a device's name needn't be.
std::string Notifier::as_text(const std::string& body) {
  const auto abilities =
      Bus::read_texts(bus_->call({kName, kPath, kName, "GetCapabilities"}).get());
  const bool markup = std::ranges::count(abilities, "body-markup") > 0;
  const auto probe = bus_->request({kName, kPath, kName, "Notify"});
  const bool is_utf8 = sd_bus_message_append(probe.get(), "s", body.c_str()) >= 0;
  std::string text;
  for (const char letter : body) {
    if (markup && (letter == '&' || letter == '<' || letter == '>')) {
      text += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
    } else {
      text += is_utf8 || static_cast<unsigned char>(letter) < 0x80 ? letter : '?';
    }
  }
  return text;
}

}  // namespace samepulse::platform::desktop
