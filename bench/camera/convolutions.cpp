// ME-rPPG's 3×3 convolution of 32 channels with a ReLU, at each of its image sizes.

#include <algorithm>
#include <oneapi/dnnl/dnnl.hpp>

#include "camera/benchmarks.hpp"
#include "core/nn/vision/kernels.hpp"

namespace samepulse::bench {
namespace {

constexpr long kChannels = 32;
constexpr long kWeights = 9 * kChannels * kChannels;

void count_convolution(benchmark::State& state) {
  count_flops(state, 2.0 * static_cast<double>(state.range() * state.range() * kWeights));
}

void highway(benchmark::State& state) {
  const auto side = static_cast<std::size_t>(state.range());
  const nn::Convolution layer(noise(kWeights, 0.1F), noise(kChannels, 0.1F));
  const std::vector<float> values = noise(side * side * kChannels, 1);
  const nn::Floats image(values.begin(), values.end());
  nn::Floats output(image.size());
  nn::Floats scratch(nn::Convolution::kScratchSize);
  while (state.KeepRunning()) {
    nn::kernels::convolve(layer, image, side, output, nn::Activation::relu, scratch);
  }
  count_convolution(state);
}

/// oneDNN picks its own algorithm and memory layouts, and no reordering is timed.
void one_dnn(benchmark::State& state) {
  using dnnl::memory;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  const auto floats = [](const memory::dims& sizes) {
    return memory::desc(sizes, memory::data_type::f32, memory::format_tag::any);
  };
  const memory::desc image = floats({1, kChannels, state.range(), state.range()});
  dnnl::post_ops relu;
  relu.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(relu);
  const dnnl::convolution_forward::primitive_desc plan({dnnl::prop_kind::forward_inference,
                                                        dnnl::algorithm::convolution_auto,
                                                        image,
                                                        floats({kChannels, kChannels, 3, 3}),
                                                        floats({kChannels}),
                                                        image,
                                                        {1, 1},
                                                        {1, 1},
                                                        {1, 1}},
                                                       attributes, engine);

  const auto filled = [&](const memory::desc& layout) {
    memory values(layout, engine);
    std::ranges::copy(noise(layout.get_size() / sizeof(float), 0.1F),
                      static_cast<float*>(values.get_data_handle()));
    return values;
  };
  const std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, filled(plan.src_desc())},
                                                  {DNNL_ARG_WEIGHTS, filled(plan.weights_desc())},
                                                  {DNNL_ARG_BIAS, filled(plan.bias_desc())},
                                                  {DNNL_ARG_DST, filled(plan.dst_desc())}};
  const dnnl::convolution_forward convolution(plan);
  while (state.KeepRunning()) {
    convolution.execute(stream, arguments);
    stream.wait();
  }
  count_convolution(state);
  state.SetLabel(plan.impl_info_str());
}

}  // namespace

void register_convolutions() {
  for (const int side : {36, 18, 9, 5}) {
    for (auto* added : {benchmark::RegisterBenchmark("convolution/highway", highway),
                        benchmark::RegisterBenchmark("convolution/onednn", one_dnn)}) {
      // The process's time, so that threads of oneDNN would count.
      added->Arg(side)->Unit(benchmark::kMicrosecond)->MeasureProcessCPUTime();
    }
  }
}

}  // namespace samepulse::bench
