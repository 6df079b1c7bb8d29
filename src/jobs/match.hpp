#pragma once

#include "eval/inputs.hpp"
#include "jobs/match_sources.hpp"
#include "jobs/settings.hpp"

namespace samepulse::jobs {

struct MatchSettings {
  io::ReadOptions token_read;
  io::ReadOptions read;
  video::CameraMethod camera = video::CameraMethod::automatic;
  MatchTiming timing;
  MethodChoice choice;
  std::optional<match::Security> security;
};

void add_match_flags(auto& form, MatchSettings& settings) {
  form.number("--start", settings.timing.start_s, {0, 1e9},
              "Start this many seconds into the token");
  form.number("--offset", settings.timing.offset_s, {-1e11, 1e11},
              "Seconds to add to the wearables' times");
  add_method_flags(form, settings.choice);
  add_security_flag(form, settings.security);
  add_camera_flag(form, "--camera", settings.camera);
  add_read_flags(form, settings.read);
  add_read_flags(form, settings.token_read, "--token-");
}

/// One attempt for each wearable. Throws `io::InputError`.
std::vector<MatchOutcome> run_match(const eval::Input& token,
                                    std::span<const eval::Input> wearables,
                                    const MatchSettings& settings, const Note& note);

}  // namespace samepulse::jobs
