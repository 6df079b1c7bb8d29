#include "platform/bluetooth/source.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <thread>

#include "io/ble/decoder.hpp"
#include "io/input_error.hpp"
#include "platform/bluetooth/connection.hpp"
#include "platform/host_clock.hpp"

namespace samepulse::platform {
namespace {

using bluetooth::Error;

constexpr double kReachWithinS = 20;
/// The first may be spent on a pairing that fails.
constexpr int kLeastTries = 2;
constexpr auto kTick = std::chrono::milliseconds(100);
/// What only a person can mend is worth fewer connections.
constexpr double kRestS = 1;
/// A link that brings nothing for so long, beside a declared pause, is made anew.
constexpr double kStalledS = kLongestBatchS + 5;
constexpr double kStrengthEveryS = 0.25;

std::string upper(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

class BluetoothSource final : public RadioSource {
 public:
  BluetoothSource(io::Request request, std::optional<double> longest_silence_s)
      : request_(std::move(request)),
        longest_silence_s_(longest_silence_s),
        sensor_{upper(request_.name)} {
    const double until_s = boot_time_s() + kReachWithinS;
    for (int failures = 0; !decoder_ || !decoder_->info();) {
      try {
        work();
      } catch (const Error& error) {
        if (!error.may_pass() || (++failures >= kLeastTries && boot_time_s() > until_s))
          request_.refuse(error.what());
        connection_.reset();
        std::this_thread::sleep_for(kTick);
      }
    }
    info_ = *decoder_->info();
    info_.format += sensor_.is_bonded ? ", over a bonded Bluetooth link" : ", over Bluetooth";
  }

  [[nodiscard]] const io::SourceInfo& info() const override { return info_; }

  void listen(Listener listener) override {
    listener_ = std::move(listener);
    if (!sensor_.is_bonded) {
      listener_.note(request_.name +
                     ": it didn't bond, so anyone in reach can read its pulse or send under its "
                     "address");
    }
  }

  std::optional<Frame> next() override {
    ends_s_ = boot_time_s() + longest_silence_s_.value_or(HUGE_VAL);
    while (goes_on()) {
      if (auto frame = decoder_->pop()) {
        obstacle_.reset();
        noted_.clear();
        return frame;
      }
      work_or_recover();
    }
    connection_.reset();
    if (obstacle_ && longest_silence_s_) throw io::InputError(*obstacle_);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> trouble(double /*from_s*/,
                                                   double /*to_s*/) const override {
    return decoder_->trouble();
  }

 private:
  [[nodiscard]] bool goes_on() const { return listener_.is_wanted() && boot_time_s() < ends_s_; }

  /// Connects if need be, and passes on what comes within a moment.
  void work() {
    if (!connection_) connect();
    while (const auto command = decoder_->take_command()) connection_->write(*command);
    const auto [packets, strength_dbm] = connection_->take();
    for (const auto& [from, bytes, arrived_s] : packets) {
      decoder_->feed(from, bytes, arrived_s);
      heard_s_ = arrived_s;
    }
    const double now_s = boot_time_s();
    decoder_->advance(now_s);
    if (strength_dbm && now_s >= strength_s_ + kStrengthEveryS) {
      strength_s_ = now_s;
      listener_.report({.strength_dbm = static_cast<double>(*strength_dbm)});
    }
    if (now_s > heard_s_ + kStalledS + request_.options.longest_pause_s)
      throw Error(Error::Outlook::may_pass, "stopped sending: turn it off and on again");
  }

  void connect() {
    is_up_ = false;
    connection_.emplace(sensor_, [this] { return goes_on(); });
    connection_->open();
    if (!decoder_) decoder_ = io::ble::make_decoder(*sensor_.protocol, request_);
    decoder_->connect(heard_s_ = connection_->opened_s());
    is_up_ = true;
  }

  void work_or_recover() {
    if (boot_time_s() < rests_until_s_) return std::this_thread::sleep_for(kTick);
    try {
      work();
    } catch (const Error& error) {
      recover(request_.name + ": " + error.what(), error.may_pass());
    } catch (const io::InputError& refusal) {
      recover(refusal.what(), false);
    }
  }

  void recover(const std::string& cause, bool may_pass) {
    if (!goes_on()) return;
    // Before hanging up, which can take seconds.
    const bool was_up = std::exchange(is_up_, false);
    if (was_up) listener_.report({.lost = true});
    obstacle_ = may_pass ? std::nullopt : std::optional(cause);
    if (!longest_silence_s_ && (!may_pass || !was_up) && noted_.insert(cause).second)
      listener_.note(cause);
    connection_.reset();
    if (!may_pass || !was_up) rests_until_s_ = boot_time_s() + (may_pass ? kRestS / 10 : kRestS);
  }

  io::Request request_;
  std::optional<double> longest_silence_s_;
  Listener listener_;
  bluetooth::Acquaintance sensor_;
  std::unique_ptr<io::ble::Decoder> decoder_;
  io::SourceInfo info_;
  double ends_s_ = HUGE_VAL;
  double heard_s_ = 0;
  double strength_s_ = -HUGE_VAL;
  double rests_until_s_ = 0;
  bool is_up_ = false;
  /// Since the last frame: the latest cause, if it needs a person, and the causes that were told.
  std::optional<std::string> obstacle_;
  std::set<std::string> noted_;
  std::optional<bluetooth::Connection> connection_;
};

}  // namespace

std::unique_ptr<RadioSource> open_bluetooth_sensor(const std::string& address,
                                                   const io::ReadOptions& options,
                                                   std::optional<double> longest_silence_s) {
  return std::make_unique<BluetoothSource>(io::Request{address, options}, longest_silence_s);
}

}  // namespace samepulse::platform
