#include "jobs/evaluation.hpp"

#include <mutex>
#include <set>

namespace samepulse::jobs {

std::vector<models::ModelSet> Evaluation::load_models(models::Job job) const {
  std::vector<models::ModelSet> sets;
  sets.push_back(choice.load(job));
  if (!choice.method && !choice.model) sets.emplace_back(job, models::Method::paper, std::nullopt);
  return sets;
}

video::VideoOptions Evaluation::video() const {
  struct Said {
    std::mutex mutex;
    std::set<std::string> notes;
  };
  const auto say_once = [said = std::make_shared<Said>(), say = note](const std::string& text) {
    const std::lock_guard lock(said->mutex);
    if (said->notes.insert(text).second) say(text);
  };
  return {.method = camera, .note = say_once};
}

}  // namespace samepulse::jobs
