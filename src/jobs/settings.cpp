#include "jobs/settings.hpp"

#include "io/input_error.hpp"

namespace samepulse::jobs {

std::vector<std::pair<std::string, video::CameraMethod>> camera_words() {
  using enum video::CameraMethod;
  return {{"auto", automatic},  {"pos", pos},         {"pbv", pbv},
          {"me-rppg", me_rppg}, {"tn-rppg", tn_rppg}, {"fingertip", fingertip}};
}

std::vector<std::pair<std::string, match::Security>> security_words() {
  std::vector<std::pair<std::string, match::Security>> levels;
  levels.reserve(match::kSecurityLevels.size());
  for (const auto& level : match::kSecurityLevels) levels.emplace_back(level.name, level.security);
  return levels;
}

match::Security security_for(std::optional<match::Security> security, models::Method method) {
  if (security && method == models::Method::paper) {
    throw io::InputError("--security needs --method default: the paper's method has one threshold");
  }
  return security.value_or(match::Security::standard);
}

void require_paper_for(const guard::PaperSettings& settings, bool paper_is_chosen) {
  if (!paper_is_chosen && settings != guard::PaperSettings{}) {
    throw io::InputError("--buffer, --window and the paper's other settings need --method paper");
  }
}

}  // namespace samepulse::jobs
