#pragma once

#include "io/input_error.hpp"
#include "jobs/settings.hpp"

namespace samepulse::jobs {

/// Each setting of the first recording holds for the second, unless it has its own.
struct SecondSettings {
  std::optional<double> offset_s;
  std::optional<double> rate_hz;
  std::optional<std::string> channel;
  std::optional<Polarity> polarity;
  std::optional<io::TimeUnit> time_unit;

  [[nodiscard]] io::ReadOptions read(io::ReadOptions options) const {
    options.setting_prefix = "--second-";
    if (rate_hz) options.rate_hz = rate_hz;
    if (channel) options.channel = channel;
    if (polarity) options.polarity = *polarity;
    if (time_unit) options.time_unit = time_unit;
    return options;
  }

  void check(bool has_second) const {
    if (!has_second && (offset_s || rate_hz || channel || polarity || time_unit))
      throw io::InputError("--offset, --second-polarity and the like need --second");
  }
};

struct GuardSettings {
  io::ReadOptions read;
  video::CameraMethod camera = video::CameraMethod::automatic;
  MethodChoice choice;
  guard::PaperSettings paper;
  std::optional<match::Security> security;
  SecondSettings second;
  bool keep_going = false;
};

void add_second_flags(auto& form, SecondSettings& second) {
  form.number("--offset", second.offset_s, {-1e11, 1e11}, "Seconds to add to the second's times");
  form.number("--second-rate", second.rate_hz, {io::kMinRateHz, io::kMaxRateHz},
              "In place of --rate, for the second");
  form.text("--second-channel", second.channel, "In place of --channel, for the second");
  form.choice("--second-polarity", second.polarity, io::polarity_words(),
              "In place of --polarity, for the second");
  form.choice("--second-time-unit", second.time_unit, io::time_unit_words(),
              "In place of --time-unit, for the second");
}

void add_guard_flags(auto& form, GuardSettings& settings) {
  add_second_flags(form, settings.second);
  form.flag("--keep-going", settings.keep_going, "Enrol again after each lock");
  add_method_flags(form, settings.choice);
  form.choice("--security", settings.security, security_words(),
              "How readily it locks, for strangers and the wearer alike. Default: standard");
  add_read_flags(form, settings.read);
  add_pulse_only_flag(form, settings.read);
  add_pauses_flag(form, settings.read);
  add_camera_flag(form, "--camera", settings.camera);
  add_paper_flags(form, settings.paper);
}

}  // namespace samepulse::jobs
