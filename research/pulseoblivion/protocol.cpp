#include "pulseoblivion/protocol.hpp"

#include <fmt/core.h>

#include <cmath>

#include "eval/estimate.hpp"

namespace samepulse::pulseoblivion {
namespace {

struct Votes {
  std::vector<double> scores;
  double passed = 0;

  void add(Vote vote) {
    scores.push_back(vote.score);
    passed += vote.passed ? 1 : 0;
  }
  [[nodiscard]] double share() const {
    return scores.empty() ? NAN : passed / static_cast<double>(scores.size());
  }
};

}  // namespace

std::string Experiment::key() const {
  return fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(system),
                     static_cast<int>(detector), static_cast<int>(enrolment), buffer, window, vote,
                     updates, corruption);
}

Protocol::Protocol(const Cohort& cohort, std::vector<std::size_t> test,
                   const Experiment& experiment)
    : cohort_(cohort), test_(std::move(test)), experiment_(experiment), cuts_(cohort.beats.size()) {
  for (const std::size_t i : test_) {
    const bool half = experiment.enrolment == Enrolment::first_half;
    cuts_[i] =
        cut(cohort.beats[i], half ? clean_beats(cohort.beats[i]).size() / 2 : experiment.buffer,
            experiment.window);
  }
}

std::vector<std::size_t> Protocol::strangers_of(std::size_t recording) const {
  std::vector<std::size_t> strangers = test_;
  std::erase_if(strangers, [&](std::size_t other) {
    return cuts_[other].windows.empty() || cohort_.person(other) == cohort_.person(recording) ||
           cohort_.data.devices[other] != cohort_.data.devices[recording];
  });
  return strangers;
}

Vote Protocol::follow(Template& wearer, const Window& window) const {
  const Vote vote = wearer.vote(window);
  wearer.move_on(window, vote.passed && experiment_.updates);
  return vote;
}

std::optional<Outcome> Protocol::play(std::size_t recording, const MakeTemplate& make,
                                      sim::Draws draws) const {
  const auto strangers = strangers_of(recording);
  if (strangers.empty() || cuts_[recording].windows.empty()) return std::nullopt;
  std::size_t enrolled = recording;
  if (experiment_.enrolment >= Enrolment::each_visit) {
    const auto first = cohort_.first_visit(recording);
    if (!first || cuts_[*first].windows.empty()) return std::nullopt;
    if (experiment_.enrolment == Enrolment::first_visit) enrolled = *first;
  }
  const auto any_stranger = [&]() -> const Cut& {
    return cuts_[strangers[draws.below(strangers.size())]];
  };
  const auto any_window = [&](const Cut& of) -> const Window& {
    return of.windows[draws.below(of.windows.size())];
  };

  Window buffer = cuts_[enrolled].buffer;
  const Cut& intruder = any_stranger();
  const auto planted = std::lround(experiment_.corruption * static_cast<double>(buffer.size()));
  std::copy(intruder.buffer.end() - planted, intruder.buffer.end(), buffer.end() - planted);

  // The template has room for every beat, as the paper's has.
  const std::size_t earlier_beats = enrolled == recording ? 0 : cohort_.beats[enrolled].size();
  const auto wearer = make({.buffer_beats = buffer.size(),
                            .window_beats = experiment_.window,
                            .vote_threshold = experiment_.vote,
                            .template_beats = earlier_beats + cohort_.beats[recording].size()});
  wearer->enrol(buffer);
  if (enrolled != recording) {
    for (const Window& window : cuts_[enrolled].windows) follow(*wearer, window);
  }
  Votes owner;
  Votes others;
  Votes intrusions;
  for (const Window& window : cuts_[recording].windows) {
    others.add(wearer->vote(any_window(any_stranger())));
    const Window& intrusion = any_window(intruder);
    if (planted > 0) intrusions.add(wearer->vote(intrusion));
    owner.add(follow(*wearer, window));
  }
  return Outcome{
      recording,          owner.share(),
      others.share(),     eval::equal_error_rate(eval::error_curve(owner.scores, others.scores)),
      intrusions.share(), static_cast<double>(owner.scores.size())};
}

}  // namespace samepulse::pulseoblivion
