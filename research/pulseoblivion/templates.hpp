#pragma once

#include <functional>
#include <memory>

#include "core/guard/beat_template.hpp"
#include "pulseoblivion/beats.hpp"
#include "sim/draws.hpp"

namespace samepulse::pulseoblivion {

struct Vote {
  /// Higher for the wearer.
  double score = 0;
  bool passed = false;
};

/// What one system knows of one wearer. Implement it to put another method in the same tables.
class Template {
 public:
  virtual ~Template() = default;

  virtual void enrol(const Window& buffer) = 0;
  /// Changes nothing, so strangers' windows may come between the wearer's.
  virtual Vote vote(const Window& window) = 0;
  /// Takes each of the wearer's windows after its vote.
  virtual void move_on(const Window& window, bool learn) = 0;
};

/// The paper's system as `samepulse guard --method paper` runs it. The model must outlive it.
std::unique_ptr<Template> core_template(const nn::Model& encoder, guard::PaperSettings settings);

enum class Detector { local_outlier_factor, one_class_svm, isolation_forest, elliptic_envelope };

/// A scaled beat to its embedding.
using Encode = std::function<std::vector<float>(std::span<const float> beat)>;

/// The paper's system with any encoder and any of its four detectors, which is fitted afresh to all
/// beats whenever the template has grown.
std::unique_ptr<Template> detector_template(Encode encode, Detector detector,
                                            guard::PaperSettings settings, sim::Draws draws);

/// The default method's timeline and scorer, with one change point at the window's start. A window
/// passes when it is likelier the wearer's than a stranger's. The model must
/// outlive it.
std::unique_ptr<Template> standard_template(const nn::Model& model);

}  // namespace samepulse::pulseoblivion
