// The one file with pybind11, which is slow to compile. It turns Python's objects into plain ones,
// and lets go of the GIL. Arrays come as buffers, so one build serves every release of NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <deque>
#include <memory>
#include <thread>

#include "api/python/calls.hpp"
#include "api/python/stream.hpp"
#include "io/input_error.hpp"

namespace py = pybind11;

namespace samepulse::python {
namespace {

/// The names in a file needn't be UTF-8.
py::object text_of(const std::string& text) {
  PyObject* made = PyUnicode_DecodeUTF8(text.c_str(), std::ssize(text), "replace");
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(made);
}

/// Numbers that Python reads where they lie, and frees when it is done.
struct Numbers {
  std::shared_ptr<const void> owner;
  std::span<const std::byte> bytes;

  [[nodiscard]] py::buffer_info buffer() const {
    // An empty vector has no address.
    static constexpr std::uint8_t kNone = 0;
    return {bytes.empty() ? &kNone : reinterpret_cast<const std::uint8_t*>(bytes.data()),
            std::ssize(bytes)};
  }
};

struct Publisher {
  py::object operator()(std::monostate /*nothing*/) const { return py::none(); }
  py::object operator()(bool flag) const { return py::bool_(flag); }
  py::object operator()(double number) const { return py::float_(number); }
  py::object operator()(const std::string& text) const { return text_of(text); }
  template <typename Number>
  py::object operator()(std::vector<Number>& numbers) const {
    const auto kept = std::make_shared<const std::vector<Number>>(std::move(numbers));
    return py::memoryview(py::cast(Numbers{kept, std::as_bytes(std::span(*kept))}));
  }
  py::object operator()(List& items) const {
    py::list list;
    for (Value& item : items) list.append(std::visit(*this, item.held));
    return py::tuple(list);
  }
  py::object operator()(Dict& fields) const {
    py::dict dict;
    for (auto& [key, value] : fields) dict[text_of(key)] = std::visit(*this, value.held);
    return dict;
  }
};

py::object without_the_gil(const std::function<Value()>& work) {
  Value value;
  {
    const py::gil_scoped_release release;
    value = work();
  }
  return std::visit(Publisher{}, value.held);
}

/// Signals reach only the thread that called, and taking the GIL may mean a wait.
Breathe listen_for_signals() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kEvery(200);
  return [caller = std::this_thread::get_id(), last = Clock::now(), kEvery]() mutable {
    if (std::this_thread::get_id() != caller || Clock::now() - last < kEvery) return;
    last = Clock::now();
    const py::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
}

/// Keeps arrays from moving or being freed while they are read. It needs the GIL to the end.
class Loan {
 public:
  template <typename Number>
  std::span<const Number> of(py::handle array) {
    const py::buffer_info& buffer = buffers_.emplace_back(array.cast<py::buffer>().request());
    if (buffer.format != py::format_descriptor<Number>::format() ||
        PyBuffer_IsContiguous(buffer.view(), 'C') == 0)
      throw py::type_error("an array is of the wrong type, or isn't contiguous");
    return {static_cast<const Number*>(buffer.ptr), static_cast<std::size_t>(buffer.size)};
  }

  /// From a path as bytes, or a `Recording`.
  Named recording(py::handle given) {
    if (py::isinstance<py::bytes>(given)) return {given.cast<std::string>(), {}};
    const auto has = [&given](const char* role) {
      return given.attr("other_channels").contains(role);
    };
    const auto polarity = given.attr("polarity").cast<std::string>();
    SamplesIn<Borrowed> samples{
        {.format = given.attr("format").cast<std::string>(),
         .rate_hz = given.attr("rate_hz").cast<double>(),
         .channels = given.attr("channels").cast<std::vector<std::string>>(),
         .calendar_offset_s = given.attr("calendar_offset_s").cast<std::optional<double>>(),
         .others = {has("motion"), has("conductance"), has("temperature"), has("on_skin")}},
        given.attr("is_video").cast<bool>(),
        of<double>(given.attr("times_s")),
        of<double>(given.attr("values")),
        of<float>(given.attr("_others")),
        of<double>(given.attr("_delays_s")),
        of<std::uint8_t>(given.attr("_clock_steps"))};
    for (const auto& [word, meaning] : io::polarity_words()) {
      if (word == polarity) samples.info.polarity = meaning;
    }
    for (const py::handle trouble : given.attr("troubles")) {
      auto [from_s, to_s, advice] = trouble.cast<std::tuple<double, double, std::string>>();
      samples.troubles.push_back({from_s, to_s, std::move(advice)});
    }
    return {given.attr("name").cast<std::string>(), std::move(samples)};
  }

  std::vector<Named> recordings(py::handle given) {
    std::vector<Named> all;
    for (const py::handle one : given) all.push_back(recording(one));
    return all;
  }

  /// From pairs of a name and rows.
  std::vector<Manifest> manifests(py::handle given) {
    std::vector<Manifest> all;
    for (const py::handle pair : given) {
      Manifest& manifest = all.emplace_back(Manifest{pair[py::int_(0)].cast<std::string>(), {}});
      for (const py::handle row : pair[py::int_(1)]) {
        const auto text = [&row](const char* key) { return row[key].cast<std::string>(); };
        manifest.rows.push_back({text("person"), text("session"), text("device"), text("condition"),
                                 recordings(row["recordings"]), row["offset"].cast<double>()});
      }
    }
    return all;
  }

 private:
  std::deque<py::buffer_info> buffers_;
};

void bind_recordings(py::module_& module) {
  module.def("read_file", [](const std::string& path, const Given& given) {
    return without_the_gil([&] { return read_file(path, given, listen_for_signals()); });
  });
  module.def("read_text", [](const std::string& name, int descriptor, const Given& given) {
    return without_the_gil([&] { return read_text(name, descriptor, given); });
  });
  module.def("read_columns",
             [](const std::string& name, const py::list& table, const Given& given) {
               Loan loan;
               std::vector<Column> columns;
               for (const py::handle column : table) {
                 const auto [title, values, origin_s] =
                     column.cast<std::tuple<std::string, py::object, std::optional<double>>>();
                 columns.push_back({title, loan.of<double>(values), origin_s});
               }
               return without_the_gil([&] { return read_columns(name, columns, given); });
             });
  module.def("read_pictures", [](const py::function& next, bool blue_first, const Given& given) {
    std::optional<Loan> loan;
    const auto next_pixels = [&]() -> std::optional<Pixels> {
      const py::gil_scoped_acquire acquire;
      const py::object timed = next();
      if (timed.is_none()) return std::nullopt;
      const auto [time_s, array, width, height] =
          timed.cast<std::tuple<double, py::object, int, int>>();
      const auto bytes = loan.emplace().of<std::uint8_t>(array);
      if (std::min(width, height) < 1 || std::ssize(bytes) != std::ptrdiff_t{3} * width * height)
        throw py::type_error("a picture's size and its bytes disagree");
      return Pixels{time_s, bytes.data(), width, height, blue_first};
    };
    return without_the_gil([&] { return read_pictures(next_pixels, given, listen_for_signals()); });
  });
  module.def("simulate", [](const Given& given) {
    return without_the_gil([&] { return simulate(given, listen_for_signals()); });
  });
  module.def("simulate_face", [](const Given& given, std::size_t width, std::size_t height) {
    return py::cpp_function([draw = simulate_face(given, width, height)](double time_s) {
      return without_the_gil([&] { return draw(time_s); });
    });
  });
}

void bind_jobs(py::module_& module) {
  module.def("inspect", [](py::handle recording) {
    Loan loan;
    return without_the_gil([named = loan.recording(recording)] { return inspect(named); });
  });
  module.def("embed", [](py::handle recording, const Given& given) {
    Loan loan;
    return without_the_gil([&, named = loan.recording(recording)] { return embed(named, given); });
  });
  module.def("match", [](py::handle token, py::handle wearables, const Given& given) {
    Loan loan;
    return without_the_gil([&, first = loan.recording(token), rest = loan.recordings(wearables)] {
      return run_match(first, rest, given);
    });
  });
  module.def("guard", [](py::handle recording, py::handle second, const Given& given) {
    Loan loan;
    const Named first = loan.recording(recording);
    const auto beside = second.is_none() ? std::nullopt : std::optional(loan.recording(second));
    return without_the_gil([&] { return run_guard(first, beside, given, listen_for_signals()); });
  });
  module.def(
      "evaluate", [](const std::string& job, py::handle manifests, py::handle pairs,
                     const std::vector<std::string>& take_offs, bool curves, const Given& given) {
        Loan loan;
        const Study study{job, loan.manifests(manifests), loan.manifests(pairs), take_offs, curves};
        return without_the_gil([&] { return evaluate(study, given, listen_for_signals()); });
      });
}

Value published(const samepulse_event& event) {
  using Text = std::string_view;
  constexpr std::array<Text, 3> kOpenings{"password", "match", "vouching"};
  constexpr std::array<Text, 4> kDecisions{"", "retry", "reject", "accept"};
  const bool decides = event.decision != SAMEPULSE_NO_DECISION;
  return record(
      "time_s", event.time_s, "state", Text(samepulse_state_name(event.state)), "reason",
      Text(event.text), "code", Text(event.code), "opened_by", kOpenings.at(event.opened_by),
      "decision", decides ? Value(kDecisions.at(event.decision)) : Value(), "score",
      decides ? Value(event.score) : Value(), "dropped", static_cast<double>(event.dropped));
}

Value standing_of(const samepulse_engine* engine) {
  using Text = std::string_view;
  constexpr std::array<Text, 3> kWear{"unknown", "on_skin", "off_skin"};
  samepulse_witnesses said;
  samepulse_get_witnesses(engine, &said);
  return record("state", Text(samepulse_state_name(samepulse_get_state(engine))), "opened_by_match",
                samepulse_opened_by(engine) == SAMEPULSE_OPENED_BY_MATCH, "failures",
                static_cast<double>(samepulse_failures(engine)), "match_wait_s",
                samepulse_match_wait_s(engine), "witnesses",
                record("light", kWear.at(said.light), "motion", kWear.at(said.motion), "contact",
                       kWear.at(said.contact), "quality", said.quality, "score", said.score,
                       "suspicion", said.suspicion, "second_score", said.second_score,
                       "second_time_s", said.second_time_s));
}

void bind_stream(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> release;
  py::class_<Stream>(module, "Stream")
      .def(py::init<Given>())
      .def("log_in", &Stream::tell<samepulse_log_in, double>, release)
      .def("log_out", &Stream::tell<samepulse_log_out, double>, release)
      .def("contact_lost", &Stream::tell<samepulse_contact_lost, double>, release)
      .def("advance", &Stream::tell<samepulse_advance, double>, release)
      .def("begin_match", &Stream::tell<samepulse_begin_match, double>, release)
      .def("end_token", &Stream::tell<samepulse_end_token>, release)
      .def("abandon_match", &Stream::tell<samepulse_abandon_match>, release)
      .def("link", &Stream::link, release)
      .def("close", &Stream::close, release)
      .def("push",
           [](Stream& stream, bool of_token, py::handle times_s, py::handle values) {
             Loan loan;
             const auto times = loan.of<double>(times_s);
             const auto rows = loan.of<double>(values);
             const py::gil_scoped_release released;
             stream.push(of_token, times, rows);
           })
      .def("take_events",
           [](Stream& stream) {
             return without_the_gil([&] { return each(stream.take_events(), published); });
           })
      .def("standing", [](Stream& stream) {
        return without_the_gil([&] { return stream.ask<standing_of>(); });
      });
}

/// The core refuses settings that contradict each other with `std::invalid_argument`.
void translate(std::exception_ptr thrown) {
  const auto refuse = [](const std::exception& error) {
    const py::object refusal = py::module_::import("samepulse._native").attr("Refusal");
    PyErr_SetObject(refusal.ptr(), text_of(error.what()).ptr());
  };
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const io::InputError& error) {
    refuse(error);
  } catch (const std::invalid_argument& error) {
    refuse(error);
  }
}

}  // namespace
}  // namespace samepulse::python

PYBIND11_MODULE(_native, module) {
  using namespace samepulse::python;
  module.attr("version") = samepulse_version();
  const py::exception<samepulse::io::InputError> refusal(module, "Refusal", PyExc_ValueError);
  py::register_local_exception_translator(translate);
  py::class_<Numbers>(module, "_Numbers", py::buffer_protocol()).def_buffer(&Numbers::buffer);
  bind_recordings(module);
  bind_jobs(module);
  bind_stream(module);
}
