#include "reproduce/svm.hpp"

#include <libsvm/svm.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "core/signal/statistics.hpp"

namespace samepulse::reproduce {
namespace {

void append_nodes(std::vector<svm_node>& nodes, std::span<const float> point) {
  int index = 0;
  for (const float value : point) nodes.push_back({++index, value});
  nodes.push_back({-1, 0});
}

svm_parameter settings_for(int type, const Matrix& points, std::optional<double> gamma) {
  const std::vector<double> values(points.values.begin(), points.values.end());
  const double deviation = signal::moments(values).deviation;
  const double spread = static_cast<double>(points.width) * deviation * deviation;
  svm_parameter settings{};
  settings.svm_type = type;
  settings.kernel_type = RBF;
  settings.gamma = gamma.value_or(spread > 0 ? 1 / spread : 1);
  settings.cache_size = 200;
  settings.eps = 1e-3;
  settings.shrinking = 1;
  return settings;
}

}  // namespace

struct Svm::Fitted {
  Fitted(const Matrix& points, std::vector<double> labels, const svm_parameter& settings) {
    static std::once_flag silenced;
    std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });
    for (std::size_t i = 0; i < points.size(); ++i) append_nodes(nodes, points[i]);
    std::vector<svm_node*> rows(points.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = &nodes[i * (points.width + 1)];
    const svm_problem problem{static_cast<int>(rows.size()), labels.data(), rows.data()};
    if (const char* fault = svm_check_parameter(&problem, &settings))
      throw std::invalid_argument(fault);
    model = svm_train(&problem, &settings);
  }
  Fitted(const Fitted&) = delete;
  Fitted& operator=(const Fitted&) = delete;
  ~Fitted() { svm_free_and_destroy_model(&model); }

  /// The model's support vectors point into these.
  std::vector<svm_node> nodes;
  svm_model* model = nullptr;
};

Svm Svm::one_class(const Matrix& points, double nu, std::optional<double> gamma) {
  if (points.size() == 0) throw std::invalid_argument("a one-class SVM needs a point");
  svm_parameter settings = settings_for(ONE_CLASS, points, gamma);
  settings.nu = nu;
  return Svm(std::make_shared<Fitted>(points, std::vector<double>(points.size(), 1), settings));
}

Svm Svm::classifier(const Matrix& points, std::span<const float> labels, double cost,
                    std::optional<double> gamma) {
  // With the labels 1 and -1, libsvm's decision is positive for 1 whichever comes first.
  std::vector<double> signs;
  for (const float label : labels) signs.push_back(label > 0 ? 1 : -1);
  const auto positives = std::ranges::count(signs, 1);
  if (signs.size() != points.size() || positives == 0 || positives == std::ssize(signs))
    throw std::invalid_argument("an SVM needs a label for each point, and both classes");
  svm_parameter settings = settings_for(C_SVC, points, gamma);
  settings.C = cost;
  return Svm(std::make_shared<Fitted>(points, std::move(signs), settings));
}

double Svm::decision(std::span<const float> point) const {
  std::vector<svm_node> nodes;
  nodes.reserve(point.size() + 1);
  append_nodes(nodes, point);
  double value = 0;
  svm_predict_values(fitted_->model, nodes.data(), &value);
  return value;
}

std::size_t Svm::support_vectors() const {
  return static_cast<std::size_t>(svm_get_nr_sv(fitted_->model));
}

}  // namespace samepulse::reproduce
