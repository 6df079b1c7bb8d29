#include "io/models/model_set.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/guard/methods.hpp"
#include "core/match/methods.hpp"
#include "io/input_error.hpp"
#include "io/models/shipped.hpp"

namespace samepulse::models {

std::string name(Method method) {
  return method == Method::paper ? "paper" : "default";
}

std::string kind_of(Job job, Method method) {
  return (job == Job::guard ? "guard-" : "match-") + name(method);
}

ModelSet::ModelSet(Job job, std::optional<Method> method, const std::optional<std::string>& path) {
  if (!path) {
    method_ = method.value_or(Method::standard);
    views_.push_back(shipped(kind_of(job, method_)));
    return;
  }
  path_ = *path;
  if (std::filesystem::is_directory(path_)) {
    read_folds(path_);
  } else {
    files_.push_back(read_model(path_));
  }
  for (const ModelFile& file : files_) views_.push_back(file.view());
  check(job, method);
}

void ModelSet::read_folds(const std::filesystem::path& folder) {
  const auto index_path = folder / kFoldIndex;
  try {
    const auto index = nlohmann::json::parse(std::ifstream(index_path));
    for (const auto& fold : index.at("folds")) {
      for (const auto& person : fold.at("held_out"))
        fold_of_[person.get<std::string>()] = files_.size();
      files_.push_back(read_model(folder / fold.at("file").get<std::string>()));
    }
  } catch (const nlohmann::json::exception&) {
    files_.clear();
  }
  if (files_.empty()) {
    throw io::InputError(fmt::format(
        "{}: missing or damaged; `samepulse-lab train --folds` writes it", index_path.string()));
  }
}

void ModelSet::check(Job job, std::optional<Method> method) {
  const bool is_paper = views_.front().kind == kind_of(job, Method::paper);
  method_ = method.value_or(is_paper ? Method::paper : Method::standard);
  for (const nn::Model& view : views_) {
    if (view.kind != kind_of(job, method_)) {
      throw io::InputError(fmt::format("{}: this is a {} model, and a {} model is needed", path_,
                                       view.kind, kind_of(job, method_)));
    }
    try {
      // Each checks its tensors as it is built.
      if (job == Job::guard) guard::make_recogniser(view);
      if (job == Job::match) match::make_matcher(view);
    } catch (const std::invalid_argument& error) {
      throw io::InputError(fmt::format("{}: not a usable model: {}", path_, error.what()));
    }
  }
}

const nn::Model& ModelSet::only() const {
  if (views_.size() > 1)
    throw io::InputError(fmt::format("{}: a folder of folds; name one model file in it", path_));
  return views_.front();
}

std::size_t ModelSet::fold_of(const std::string& person) const {
  // No fold's model saw a person whom the index doesn't list.
  const auto found = fold_of_.find(person);
  return found == fold_of_.end() ? 0 : found->second;
}

}  // namespace samepulse::models
