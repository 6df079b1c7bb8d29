#pragma once

#include <filesystem>
#include <string>

namespace samepulse::io {

/// A part of samepulse, by its path from the folder above the program's own. Throws, with
/// the cure, if it wasn't built.
std::filesystem::path find_part(const std::filesystem::path& part);

/// `libNAME.so` in ../lib beside the program's folder.
std::filesystem::path module_path(const std::string& name);

/// Loads that, and gives the one object that it exports, which is called NAME too. Libraries that
/// take long to load live in such modules, so that only the commands that need them pay.
const void* load_module(const std::string& name);

}  // namespace samepulse::io
