import static cudnngen.cudnn.checked.ConvolutionMode.CUDNN_CROSS_CORRELATION;
import static cudnngen.cudnn.checked.Cudnn.*;
import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_FLOAT;
import static cudnngen.cudnn.checked.TensorFormat.CUDNN_TENSOR_NHWC;

import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.checked.*;

/** A convolution with the fastest algorithm that cuDNN finds. */
@SuppressWarnings("deprecation") // NVIDIA is retiring these calls in favour of the graph API.
public class Convolution {
    static final int N = 8, C = 3, K = 16, SIZE = 32;

    public static void main(String[] arguments) {
        float[] images = Cpu.random(N * SIZE * SIZE * C), filters = Cpu.random(K * 3 * 3 * C);
        try (var handle = new Handle();
                var xDesc = new TensorDescriptor();
                var yDesc = new TensorDescriptor();
                var wDesc = new FilterDescriptor();
                var conv = new ConvolutionDescriptor()) {
            setTensor4dDescriptor(xDesc, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, N, C, SIZE, SIZE);
            setFilter4dDescriptor(wDesc, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC, K, C, 3, 3);
            setConvolution2dDescriptor(conv, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
            var shape = getConvolution2dForwardOutputDim(conv, xDesc, wDesc);
            setTensor4dDescriptor(yDesc, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, shape.n(), shape.c(), shape.h(), shape.w());

            var best = findConvolutionForwardAlgorithm(handle, xDesc, wDesc, conv, yDesc, 1).get(0);
            try (var x = DeviceBuffer.of(images);
                    var w = DeviceBuffer.of(filters);
                    var y = new DeviceBuffer(getTensorSizeInBytes(yDesc));
                    var space = new DeviceBuffer(best.memory())) {
                convolutionForward(handle, 1, xDesc, x, wDesc, w, conv, best.algo(), space, space.bytes(), 0, yDesc, y);
                float[] expected = Cpu.convolve(images, filters, SIZE, C, K);
                Cpu.assertClose(expected, y.download(new float[expected.length]));
            }
            System.out.println(best.algo() + " matches the CPU");
        }
    }
}
