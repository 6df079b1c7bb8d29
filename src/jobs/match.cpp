#include "jobs/match.hpp"

#include "core/match/methods.hpp"

namespace samepulse::jobs {
namespace {

/// A damaged file gets no verdict, even when the damage lies past what the attempt needed.
void read_to_end(const eval::Input& input, io::Source& source) {
  if (input.is_video) return;
  while (source.next()) {
  }
}

}  // namespace

std::vector<MatchOutcome> run_match(const eval::Input& token,
                                    std::span<const eval::Input> wearables,
                                    const MatchSettings& settings, const Note& note) {
  const auto models = settings.choice.load(models::Job::match);
  const auto matcher =
      match::make_matcher(models.only(), security_for(settings.security, models.method()));
  MatchTiming timing = settings.timing;
  timing.token_is_video = token.is_video;
  const auto token_source =
      token.open(settings.token_read, {settings.camera, timing.start_s.value_or(0), note});
  std::vector<std::unique_ptr<io::Source>> owned;
  std::vector<io::Source*> sources;
  for (const eval::Input& wearable : wearables) {
    owned.push_back(wearable.open(settings.read, {}));
    sources.push_back(owned.back().get());
  }

  const models::ModelSet guard(models::Job::guard, models.method(), {});
  auto outcomes = match_sources({*matcher, guard.only()}, *token_source, sources, timing);
  read_to_end(token, *token_source);
  for (std::size_t i = 0; i < sources.size(); ++i) read_to_end(wearables[i], *sources[i]);
  return outcomes;
}

}  // namespace samepulse::jobs
