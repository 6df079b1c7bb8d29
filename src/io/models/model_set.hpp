#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/models/model_file.hpp"

namespace samepulse::models {

enum class Job { guard, match };
enum class Method { standard, paper };

/// "default" or "paper".
std::string name(Method method);
/// Such as "guard-paper".
std::string kind_of(Job job, Method method);

/// In a folder of models by folds, the list of their files and of the people whom each never saw.
inline constexpr auto kFoldIndex = "folds.json";

/// One model, or one for each fold of people.
class ModelSet {
 public:
  /// The file or folder at `path`, or else the shipped model of the method. Throws `io::InputError`
  /// if the model is damaged, or is for another job or method.
  ModelSet(Job job, std::optional<Method> method, const std::optional<std::string>& path);

  [[nodiscard]] Method method() const { return method_; }
  [[nodiscard]] std::size_t folds() const { return views_.size(); }
  [[nodiscard]] const nn::Model& model(std::size_t fold) const { return views_[fold]; }
  /// Throws `io::InputError` for a folder of folds.
  [[nodiscard]] const nn::Model& only() const;
  /// The fold whose model never saw this person.
  [[nodiscard]] std::size_t fold_of(const std::string& person) const;

 private:
  void read_folds(const std::filesystem::path& folder);
  void check(Job job, std::optional<Method> method);

  Method method_ = Method::standard;
  std::string path_;
  std::vector<ModelFile> files_;
  std::vector<nn::Model> views_;
  std::map<std::string, std::size_t> fold_of_;
};

}  // namespace samepulse::models
