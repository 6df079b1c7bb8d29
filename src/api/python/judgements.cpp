#include "api/python/calls.hpp"
#include "eval/survey.hpp"
#include "jobs/embeddings.hpp"
#include "jobs/guard_run.hpp"
#include "jobs/match.hpp"

namespace samepulse::python {
namespace {

using jobs::Moment;

jobs::Note noting_in(std::vector<std::string>& notes) {
  return [&notes](const std::string& note) { notes.push_back(note); };
}

Value published(const std::vector<Moment>& trace) {
  const auto words = [&trace](auto part) { return each(trace, part); };
  const auto numbers = [&trace](auto part) { return each<double>(trace, part); };
  return record("time_s", numbers(&Moment::time_s), "state",
                words([](auto& m) { return name(m.state); }), "reason",
                words([](auto& m) { return code(m.reason); }), "light",
                words([](auto& m) { return name(m.witnesses.light); }), "motion",
                words([](auto& m) { return name(m.witnesses.motion); }), "contact",
                words([](auto& m) { return name(m.witnesses.contact); }), "quality",
                numbers([](auto& m) { return m.witnesses.shape.quality; }), "score",
                numbers([](auto& m) { return m.witnesses.shape.score; }), "suspicion",
                numbers([](auto& m) { return m.witnesses.suspicion; }), "second_score",
                numbers([](auto& m) { return m.witnesses.second_score; }), "second_time_s",
                numbers([](auto& m) { return m.witnesses.second_s; }), "second_state",
                words([](auto& m) { return m.second_state ? name(*m.second_state) : ""; }));
}

}  // namespace

Value inspect(const Named& recording) {
  const eval::Input input = input_of(recording);
  const io::SourceInfo info = input.open({}, {})->info();
  const auto play = [&input](const eval::Playback::Listener& listener) {
    const auto source = input.open({}, {});
    for (auto run = source->next_run(); !run.empty(); run = source->next_run())
      std::ranges::for_each(run, std::cref(listener));
  };
  const eval::Survey survey = eval::survey(eval::Playback{info, play});
  const double start_s = survey.whole.from_s;
  List notes;
  if (const auto cause = survey.too_short()) notes.emplace_back(*cause);
  const auto span = [start_s](eval::TimeSpan times) {
    return List{times.from_s - start_s, times.to_s - start_s};
  };
  return record("notes", notes, "duration_s", survey.duration_s, "channel",
                info.channels.at(survey.choice.channel), "channel_index",
                static_cast<double>(survey.choice.channel), "inverted", survey.choice.inverted,
                "heart_rate_bpm", survey.heart_rate_bpm(survey.whole), "usable_fraction",
                survey.usable_fraction(), "usable_s", each(survey.usable, span), "holes_s",
                each(survey.holes, span), "beats_s",
                each<double>(survey.beats, [start_s](auto& beat) { return beat.time_s - start_s; }),
                "beat_is_usable", each<std::uint8_t>(survey.beats, &eval::TimedBeat::usable),
                "stretches", each<double>(survey.beats, &eval::TimedBeat::stretch));
}

Value embed(const Named& recording, Given given) {
  const auto choice = Keywords::fill<jobs::MethodChoice>(
      std::move(given), [](auto& form, auto& settings) { add_method_flags(form, settings); });
  const auto models = choice.load(models::Job::guard);
  const auto windows = jobs::embed(eval::Track(*input_of(recording).open({}, {})), models.only());
  std::vector<float> vectors;
  for (const auto& [time_s, window] : windows)
    vectors.insert(vectors.end(), window.embedding.begin(), window.embedding.end());
  return record("times_s", each<double>(windows, &jobs::TimedWindow::time_s), "quality",
                each<double>(windows, [](auto& timed) { return timed.window.quality; }), "vectors",
                std::move(vectors), "size", static_cast<double>(guard::kEmbeddingSize));
}

Value run_match(const Named& token, const std::vector<Named>& wearables, Given given) {
  const auto settings = Keywords::fill<jobs::MatchSettings>(
      std::move(given), [](auto& form, auto& target) { add_match_flags(form, target); });
  std::vector<std::string> notes;
  const auto outcomes = jobs::run_match(input_of(token), each<eval::Input>(wearables, input_of),
                                        settings, noting_in(notes));
  return each(outcomes, [&notes](const jobs::MatchOutcome& outcome) {
    const match::Result& result = outcome.result;
    return record("decision", name(result.decision()), "reason", outcome.reason, "code",
                  code(result.reason), "after_s", result.after_s, "score", result.score, "notes",
                  notes);
  });
}

Value run_guard(const Named& recording, const std::optional<Named>& second, Given given,
                const Breathe& breathe) {
  const auto settings = Keywords::fill<jobs::GuardSettings>(
      std::move(given), [](auto& form, auto& target) { add_guard_flags(form, target); });
  settings.second.check(second.has_value());
  List events;
  std::vector<Moment> trace;
  std::vector<std::string> notes;
  const auto tell = [&events](const session::Event& event) {
    events.emplace_back(record("time_s", event.time_s, "state", name(event.state), "reason",
                               describe(event.reason), "code", code(event.reason), "opened_by",
                               name(event.opened_by)));
  };
  const auto add_to_trace = [&](const Moment& moment) {
    trace.push_back(moment);
    breathe();
  };
  jobs::GuardRun run(settings, {.trace = add_to_trace, .tell = tell, .note = noting_in(notes)});

  const eval::Input input = input_of(recording);
  const auto source =
      input.open(settings.read, {.method = settings.camera, .note = noting_in(notes)});
  if (second) run.add_second(input, input_of(*second));
  run.connect(source->info().sensor());
  const auto take = [&run](const Frame& frame) {
    run.push(frame);
    return run.goes_on();
  };
  auto frames = source->next_run();
  while (!frames.empty() && std::ranges::all_of(frames, take)) frames = source->next_run();

  constexpr std::array<std::string_view, 3> kVerdicts{"trusted", "locked", "undecided"};
  const auto verdict = run.finish(input.name, source->trouble(-HUGE_VAL, HUGE_VAL));
  return record("outcome", kVerdicts.at(static_cast<std::size_t>(verdict)), "events",
                std::move(events), "trace", published(trace), "notes", notes);
}

}  // namespace samepulse::python
