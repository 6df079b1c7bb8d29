#pragma once

#include <string>

#include "pulseoblivion/cohort.hpp"
#include "pulseoblivion/templates.hpp"

namespace samepulse::pulseoblivion {

enum class System { autoencoder, baseline, standard };

enum class Enrolment {
  /// The first beats of each recording.
  buffer,
  /// The first half of its clean beats.
  first_half,
  /// These two test only a person's later sessions: with a template of their own, and with the one
  /// that the first session ended with.
  each_visit,
  first_visit,
};

/// One line of one of the paper's tables. The defaults are the paper's.
struct Experiment {
  System system = System::autoencoder;
  Detector detector = Detector::local_outlier_factor;
  Enrolment enrolment = Enrolment::buffer;
  std::size_t buffer = 60;
  std::size_t window = 10;
  double vote = 0.5;
  bool updates = true;
  /// The share of the buffer that is an intruder's.
  double corruption = 0;

  /// Differs whenever a setting does.
  [[nodiscard]] std::string key() const;
};

/// One recording's trials. Shares are of windows.
struct Outcome {
  std::size_t recording = 0;
  double owner_passed = 0;
  double strangers_passed = 0;
  double equal_error = 0;
  /// Of the stranger whose beats are in the buffer; NaN without one.
  double intruder_passed = 0;
  /// The owner's, and as many of strangers.
  double windows = 0;
  double seconds = 0;
};

using MakeTemplate = std::function<std::unique_ptr<Template>(guard::PaperSettings)>;

/// The paper's protocol (its section IV-E) on the test side of one split. The owner enrols, and
/// each of their later windows is met by one of a random stranger on the same device. The template
/// learns the owner's windows that pass, and never a stranger's.
class Protocol {
 public:
  /// The cohort must outlive it.
  Protocol(const Cohort& cohort, std::vector<std::size_t> test, const Experiment& experiment);

  /// Empty when the recording has no window, or no stranger. Systems that get the same `draws` meet
  /// the same strangers' windows.
  [[nodiscard]] std::optional<Outcome> play(std::size_t recording, const MakeTemplate& make,
                                            sim::Draws draws) const;

 private:
  [[nodiscard]] std::vector<std::size_t> strangers_of(std::size_t recording) const;
  Vote follow(Template& wearer, const Window& window) const;

  const Cohort& cohort_;
  std::vector<std::size_t> test_;
  Experiment experiment_;
  /// For each recording of the cohort; empty on the training side.
  std::vector<Cut> cuts_;
};

}  // namespace samepulse::pulseoblivion
