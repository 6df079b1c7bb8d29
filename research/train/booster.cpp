#include "train/booster.hpp"

#include <xgboost/c_api.h>

#include <cmath>
#include <stdexcept>

namespace samepulse::lab {
namespace {

void check(int status) {
  if (status != 0) throw std::runtime_error(std::string("XGBoost: ") + XGBGetLastError());
}

std::shared_ptr<void> make_matrix(const Examples& examples) {
  DMatrixHandle handle = nullptr;
  check(XGDMatrixCreateFromMat(examples.features.data(), examples.labels.size(), examples.width,
                               NAN, &handle));
  std::shared_ptr<void> matrix(handle, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(handle, "label", examples.labels.data(), examples.labels.size()));
  return matrix;
}

std::shared_ptr<void> make_booster(DMatrixHandle cached) {
  BoosterHandle handle = nullptr;
  check(XGBoosterCreate(&cached, cached == nullptr ? 0 : 1, &handle));
  return {handle, XGBoosterFree};
}

}  // namespace

Booster::Booster(const Examples& examples, const Parameters& parameters, std::size_t rounds,
                 const TrainSettings& settings) {
  const auto matrix = make_matrix(examples);
  handle_ = make_booster(matrix.get());
  Parameters all = parameters;
  // One thread, since their number would change the rounding.
  all.insert({{"objective", "binary:logistic"},
              {"nthread", "1"},
              {"seed", std::to_string(settings.seed)},
              {"seed_per_iteration", "1"}});
  for (const auto& [name, value] : all)
    check(XGBoosterSetParam(handle_.get(), name.c_str(), value.c_str()));
  rounds = settings.epochs.value_or(rounds);
  for (std::size_t round = 0; round < rounds; ++round) {
    check(XGBoosterUpdateOneIter(handle_.get(), static_cast<int>(round), matrix.get()));
    if (settings.progress) settings.progress("Boosting", round + 1, rounds);
  }
}

Booster::Booster(const std::string& json) : handle_(make_booster(nullptr)) {
  check(XGBoosterLoadModelFromBuffer(handle_.get(), json.data(), json.size()));
  check(XGBoosterSetParam(handle_.get(), "nthread", "1"));
}

std::vector<float> Booster::margins(const Examples& examples) const {
  const auto matrix = make_matrix(examples);
  constexpr auto kAskForMargins =
      R"({"type":1,"training":false,"iteration_begin":0,"iteration_end":0,"strict_shape":false})";
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* values = nullptr;
  check(XGBoosterPredictFromDMatrix(handle_.get(), matrix.get(), kAskForMargins, &shape,
                                    &dimensions, &values));
  return {values, values + examples.labels.size()};
}

std::string Booster::to_json(const std::string& kind, const models::Arrays& arrays) {
  for (const auto& [name, value] : models::xgboost_attributes(kind, arrays)) {
    check(XGBoosterSetAttr(handle_.get(), name.c_str(), value.c_str()));
  }
  bst_ulong size = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(handle_.get(), R"({"format":"json"})", &size, &text));
  return {text, size};
}

}  // namespace samepulse::lab
