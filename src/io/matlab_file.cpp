#include "io/matlab_file.hpp"

#include <fmt/core.h>
#include <hdf5.h>
#include <matio.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>

#include "io/owned.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// matio and HDF5 keep global state. The mutex also guards `damage`.
std::mutex matio_mutex;
/// matio reports some faults only to its log, and hands back what it had read by then.
std::string damage;

void note_damage(int level, char* message) {
  if (damage.empty() && level <= MATIO_LOG_LEVEL_WARNING) damage = printable(message);
}

using Variable = Owned<matvar_t, Mat_VarFree>;
using Visitor = std::function<void(const matvar_t&, const std::string&)>;

/// A double, which the sizes that a damaged file claims can't overflow.
double element_count(const matvar_t& variable) {
  if (variable.dims == nullptr) return 0;
  double count = 1;
  for (int i = 0; i < variable.rank; ++i) count *= static_cast<double>(variable.dims[i]);
  return count;
}

/// Calls `visit` on all that is no struct or cell array.
void walk(matvar_t* variable, const std::string& name, const Visitor& visit) {
  constexpr std::size_t kLongestName = 512;
  if (variable == nullptr || name.size() > kLongestName) return;
  const bool cells = variable->class_type == MAT_C_CELL;
  if (!cells && variable->class_type != MAT_C_STRUCT) return visit(*variable, name);
  if (variable->data == nullptr) return;
  const auto count = static_cast<std::size_t>(
      std::min(element_count(*variable), static_cast<double>(kMaxMatlabValues)));
  const unsigned fields = cells ? 0 : Mat_VarGetNumberOfFields(variable);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string element = count == 1 ? name : fmt::format("{}/{}", name, i + 1);
    if (cells) walk(Mat_VarGetCell(variable, static_cast<int>(i)), element, visit);
    for (unsigned f = 0; f < fields; ++f) {
      const char* const field = Mat_VarGetStructFieldnames(variable)[f];
      if (field == nullptr) continue;
      walk(Mat_VarGetStructFieldByIndex(variable, f, i), element + "/" + field, visit);
    }
  }
}

template <typename Number>
void add_series(const matvar_t& array, const std::string& name, std::vector<MatlabSeries>& all) {
  const std::size_t rows = array.dims[0];
  const std::size_t columns = array.dims[1];
  const std::size_t lines = std::min(rows, columns);
  if (lines > kMaxColumns || array.nbytes < rows * columns * sizeof(Number)) return;
  const auto* const data = static_cast<const Number*>(array.data);
  for (std::size_t line = 0; line < lines; ++line) {
    std::vector<double> values(std::max(rows, columns));
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<double>(data[rows >= columns ? line * rows + i : i * rows + line]);
    }
    all.push_back({lines == 1 ? name : fmt::format("{}:{}", name, line + 1), std::move(values)});
  }
}

void add_if_real(const matvar_t& array, const std::string& name, std::vector<MatlabSeries>& all) {
  if (array.rank != 2 || array.data == nullptr || array.isComplex || array.isLogical) return;
  switch (array.class_type) {
      // clang-format off
    case MAT_C_DOUBLE: return add_series<double>(array, name, all);
    case MAT_C_SINGLE: return add_series<float>(array, name, all);
    case MAT_C_INT8:   return add_series<std::int8_t>(array, name, all);
    case MAT_C_UINT8:  return add_series<std::uint8_t>(array, name, all);
    case MAT_C_INT16:  return add_series<std::int16_t>(array, name, all);
    case MAT_C_UINT16: return add_series<std::uint16_t>(array, name, all);
    case MAT_C_INT32:  return add_series<std::int32_t>(array, name, all);
    case MAT_C_UINT32: return add_series<std::uint32_t>(array, name, all);
    case MAT_C_INT64:  return add_series<std::int64_t>(array, name, all);
    case MAT_C_UINT64: return add_series<std::uint64_t>(array, name, all);
    default: return;
      // clang-format on
  }
}

std::vector<MatlabSeries> read_matlab_file(const std::filesystem::path& path,
                                           const Request& request) try {
  const std::scoped_lock lock(matio_mutex);
  damage.clear();
  Mat_LogInitFunc("samepulse", note_damage);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Owned<mat_t, Mat_Close> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  if (!file) request.refuse("not a valid MATLAB file: its header is malformed, or it is cut short");

  if (Mat_GetVersion(file.get()) == MAT_FT_MAT5) check_matlab5(InputFile(path, request));

  double claimed = 0;
  while (const Variable outline{Mat_VarReadNextInfo(file.get())}) {
    walk(outline.get(), "", [&](const matvar_t& array, const std::string& /*name*/) {
      claimed += element_count(array);
    });
    if (claimed > static_cast<double>(kMaxMatlabValues)) {
      request.refuse(fmt::format("holds more than the limit of {} values", kMaxMatlabValues));
    }
  }

  std::vector<MatlabSeries> all;
  Mat_Rewind(file.get());
  while (const Variable variable{Mat_VarReadNext(file.get())}) {
    // MATLAB keeps the insides of its objects in a variable with no name.
    if (variable->name == nullptr || *variable->name == '\0') continue;
    walk(variable.get(), variable->name,
         [&](const matvar_t& array, const std::string& name) { add_if_real(array, name, all); });
  }
  if (!damage.empty()) request.refuse("not a valid MATLAB file: " + damage);
  // matio finds no variables in a MATLAB 7.3 file that HDF5 can't open.
  if (claimed == 0) request.refuse("not a valid MATLAB file: it is empty, damaged or cut short");
  return all;
} catch (const std::bad_alloc&) {
  request.refuse("is too large for the memory at hand, since a MATLAB file is read whole");
}

}  // namespace

extern "C" const MatlabReader samepulse_matlab = read_matlab_file;

}  // namespace samepulse::io
