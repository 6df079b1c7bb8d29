#pragma once

#include <functional>

#include "core/guard/beat_template.hpp"
#include "core/match/security.hpp"
#include "io/models/model_set.hpp"
#include "io/request.hpp"
#include "io/video/open_video.hpp"

/// What the commands and the Python package both do, from settings and recordings to results.
///
/// Each setting is declared once, with its name and limits, to a `form`: a `terminal::Command`, or
/// Python's `Keywords`. Its target must live until the form has been filled in.
namespace samepulse::jobs {

/// Hears a line for people, beside the results.
using Note = std::function<void(const std::string&)>;

struct MethodChoice {
  std::optional<models::Method> method;
  std::optional<std::string> model;

  [[nodiscard]] models::ModelSet load(models::Job job) const { return {job, method, model}; }
};

std::vector<std::pair<std::string, video::CameraMethod>> camera_words();
std::vector<std::pair<std::string, match::Security>> security_words();

/// The level to use. Throws `io::InputError` if one was asked for and only the paper's method,
/// which has none, is chosen.
match::Security security_for(std::optional<match::Security> security, models::Method method);

/// Throws `io::InputError` if the paper's settings were changed and no chosen method uses them.
void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen);

/// `prefix` is "--token-" for the first file of a match.
void add_read_flags(auto& form, io::ReadOptions& options, const std::string& prefix = "--") {
  options.setting_prefix = prefix;
  const std::string whose = prefix == "--" ? "" : " (the token's)";
  form.number(prefix + "rate", options.rate_hz, {io::kMinRateHz, io::kMaxRateHz},
              "Samples a second, for a file with no times; it overrules the file" + whose);
  form.text(prefix + "channel", options.channel,
            "The name or number of the channel that holds the pulse" + whose);
  form.choice(prefix + "polarity", options.polarity, io::polarity_words(),
              "Which way the systolic peaks point" + whose);
  form.choice(prefix + "time-unit", options.time_unit, io::time_unit_words(),
              "The unit of the time column" + whose);
}

void add_pulse_only_flag(auto& form, io::ReadOptions& options) {
  form.flag("--pulse-only", options.pulse_only, "Ignore motion and contact");
}

void add_pauses_flag(auto& form, io::ReadOptions& options) {
  form.number("--pauses", options.longest_pause_s, {0, kLongestPauseS},
              "The sensor pauses its light for up to this many seconds, while its motion or "
              "contact goes on");
}

void add_camera_flag(auto& form, const std::string& flag_name, video::CameraMethod& method) {
  form.choice(
      flag_name, method, camera_words(),
      "How to read the pulse from a video. The default, auto, is the best method installed");
}

void add_method_flags(auto& form, MethodChoice& choice) {
  using models::Method;
  form.template choice<std::optional<Method>, Method>(
      "--method", choice.method, {{"default", Method::standard}, {"paper", Method::paper}},
      "Ours, or the paper's as published");
  form.text("--model", choice.model,
            "A model from samepulse-lab or eval --calibrate, in place of the shipped one");
}

void add_security_flag(auto& form, std::optional<match::Security>& security) {
  form.choice("--security", security, security_words(),
              "Set for 1%, 0.1% or 0.01% of strangers. Default: standard");
}

void add_paper_flags(auto& form, guard::PaperSettings& settings) {
  form.count("--buffer", settings.buffer_beats, {2, 5000}, "Paper: beats to enrol from");
  form.count("--window", settings.window_beats, {1, 1000}, "Paper: beats in each vote");
  form.number("--vote-threshold", settings.vote_threshold, {0.001, 1},
              "Paper: the share of inliers that passes a window");
  form.count("--update-every", settings.update_every, {0, 1000},
             "Paper: learn after every M passed windows; 0 never learns");
  form.count("--max-template", settings.template_beats, {2, 5000},
             "Paper: the most beats that the template keeps");
  form.count("--neighbours", settings.neighbours, {1, 500},
             "Paper: neighbours of the local outlier factor");
}

}  // namespace samepulse::jobs
