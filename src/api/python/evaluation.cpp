#include <mutex>

#include "api/python/calls.hpp"
#include "eval/thread_limit.hpp"
#include "io/input_error.hpp"
#include "jobs/guard_evaluation.hpp"
#include "jobs/match_evaluation.hpp"

namespace samepulse::python {
namespace {

/// Files those in memory in the catalogue, and gives the names of all.
std::vector<std::string> enter(const std::vector<Manifest>& manifests, eval::Catalogue& memory) {
  const auto entry_of = [&memory](const Named& recording) {
    if (!recording.samples) return io::Entry{recording.name, {}};
    const std::string key = "<recording " + std::to_string(memory.recordings.size() + 1) + ">";
    memory.recordings[key] = input_of(recording);
    return io::Entry{key, {}};
  };
  for (const auto& [name, rows] : manifests) {
    for (const auto& [person, session, device, condition, recordings, offset_s] : rows) {
      const auto files = each<io::Entry>(recordings, entry_of);
      if (files.size() == 1) {
        memory.guard_manifests[name].push_back({person, session, files[0], device, condition});
      } else {
        memory.match_manifests[name].push_back(
            {person, session, files.at(0), files.at(1), offset_s, device, condition});
      }
    }
  }
  return each<std::string>(manifests, &Manifest::name);
}

Value published(const std::optional<eval::Interval>& interval) {
  return interval ? Value(List{interval->low, interval->high}) : Value();
}

Value published(const eval::Figure& figure, const std::string& group) {
  constexpr std::array<std::string_view, 4> kUnits{"count", "share", "seconds", "number"};
  return record("key", figure.key, "group", group, "label", figure.label, "unit",
                kUnits.at(static_cast<std::size_t>(figure.unit)), "value", figure.estimate.value,
                "interval", published(figure.estimate.interval), "is_part", figure.is_part);
}

Value published(const eval::Chart& chart, const std::string& method) {
  constexpr std::array<std::string_view, 3> kScales{"linear", "share", "deviate"};
  const auto axis = [&](const eval::Axis& of) {
    return record("label", of.label, "range", published(of.range), "scale",
                  kScales.at(static_cast<std::size_t>(of.scale)));
  };
  const auto series = each(chart.series, [](const eval::Series& line) {
    return record("name", line.name, "x", each(line.points, &eval::Point::x), "y",
                  each(line.points, &eval::Point::y), "as_dots", line.as_dots, "labels",
                  line.labels, "rings_last", line.rings_last);
  });
  return record("method", method, "title", chart.title, "x", axis(chart.x), "y", axis(chart.y),
                "series", series);
}

Value published(const eval::Report& report, const std::string& trials,
                std::vector<std::string> notes) {
  Dict methods;
  List charts;
  for (const eval::MethodReport& method : report.methods) {
    List figures;
    for (const eval::Group& group : method.groups) {
      for (const eval::Figure& figure : group.figures)
        figures.push_back(published(figure, group.name));
    }
    methods.emplace_back(method.method, std::move(figures));
    for (const eval::Chart& chart : method.charts)
      charts.push_back(published(chart, method.method));
  }
  notes.insert(notes.end(), report.notes.begin(), report.notes.end());
  return record("methods", std::move(methods), "charts", std::move(charts), "notes", notes,
                "trials", trials, "json", to_json(report), "text", to_text(report), "html",
                to_html(report));
}

/// Fills in the settings that `declare` describes, and gives them to `run`.
template <typename Settings>
Value run_with(const Study& study, Given given, const Breathe& breathe, auto declare, auto run) {
  std::size_t threads = 0;
  auto settings = Keywords::fill<Settings>(std::move(given), [&](Keywords& form, Settings& target) {
    form.count("--threads", threads, {1, 1024});
    declare(form, target);
  });
  settings.manifests = enter(study.manifests, settings.memory);
  settings.progress = [&breathe](const std::string&, std::size_t, std::size_t) { breathe(); };
  std::mutex mutex;
  std::vector<std::string> notes;
  settings.note = [&](const std::string& note) {
    const std::lock_guard lock(mutex);
    notes.push_back(note);
  };
  const eval::ThreadLimit limit(threads);
  jobs::Findings findings{run(settings)};
  const auto is_video = [](const auto& held) { return held.second.is_video; };
  if (study.job == "match" && std::ranges::any_of(settings.memory.recordings, is_video)) {
    findings.report.notes.emplace_back(
        "A video's pulse was given in memory, so attempts skip the camera's warm-up, and the "
        "owners' figures are too good. Give the video's path.");
  }
  return published(findings.report, findings.list, notes);
}

}  // namespace

Value evaluate(const Study& study, Given given, const Breathe& breathe) {
  if (study.job == "guard") {
    return run_with<jobs::GuardEvaluation>(
        study, std::move(given), breathe,
        [](auto& form, auto& settings) { add_guard_evaluation_flags(form, settings); },
        [&study](jobs::GuardEvaluation& settings) {
          settings.pairs = enter(study.pairs, settings.memory);
          settings.take_offs = study.take_offs;
          settings.sessions.curve = study.curves;
          return evaluate_guard(settings);
        });
  }
  if (!study.pairs.empty() || !study.take_offs.empty())
    throw io::InputError("--second and --take-offs are settings of the guard");
  if (study.job == "match") {
    return run_with<jobs::MatchEvaluation>(
        study, std::move(given), breathe,
        [](auto& form, auto& settings) { add_match_evaluation_flags(form, settings); },
        [](const auto& settings) { return evaluate_match(settings); });
  }
  return run_with<jobs::Evaluation>(
      study, std::move(given), breathe,
      [](auto& form, auto& settings) { add_camera_evaluation_flags(form, settings); },
      [](const auto& settings) { return evaluate_camera(settings); });
}

}  // namespace samepulse::python
