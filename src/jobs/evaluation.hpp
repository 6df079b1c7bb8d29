#pragma once

#include "eval/catalogue.hpp"
#include "eval/report.hpp"
#include "jobs/settings.hpp"

namespace samepulse::jobs {

/// What every evaluation is told.
struct Evaluation {
  std::vector<std::string> manifests;
  eval::Catalogue memory;
  MethodChoice choice;
  io::ReadOptions read;
  video::CameraMethod camera = video::CameraMethod::automatic;
  std::size_t seed = 1;
  /// Both may be called from any thread.
  eval::Progress progress;
  Note note;

  /// The method or model that was named, or else every shipped method.
  [[nodiscard]] std::vector<models::ModelSet> load_models(models::Job job) const;
  /// Its note is told once, however many videos there are.
  [[nodiscard]] video::VideoOptions video() const;
};

void add_evaluation_flags(auto& form, Evaluation& settings) {
  add_method_flags(form, settings.choice);
  add_read_flags(form, settings.read);
  add_camera_flag(form, "--camera", settings.camera);
  form.count("--seed", settings.seed, {0, 1'000'000'000}, "Seeds the trials");
}

}  // namespace samepulse::jobs
