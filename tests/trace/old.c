/* Calls functions of cuDNN 8 that take arrays of descriptors, and that 9 has dropped. */
#include <stdio.h>

#include "traced_api.h"

#define AT(address) ((void *)address)

int main(void)
{
    cudnnTensorDescriptor_t steps[2];
    for (int i = 0; i < 2; i++) {
        cudnnCreateTensorDescriptor(steps + i);
        cudnnSetTensorNdDescriptor(steps[i], CUDNN_DATA_FLOAT, 3, (int[]){4 - i, 8, 1},
                                   (int[]){8, 1, 1});
    }
    for (int i = 0; i < 2; i++)
        printf("status %d\n", cudnnRNNForwardInference(NULL, NULL, 2, steps, AT(0x100), NULL, NULL,
                                                       NULL, NULL, NULL, NULL, steps, AT(0x200),
                                                       NULL, NULL, NULL, NULL, AT(0x300), 64));
    cudnnFindRNNForwardTrainingAlgorithmEx(NULL, NULL, 1, steps, AT(0x100), NULL, NULL, NULL, NULL,
                                           NULL, NULL, steps, AT(0x200), NULL, NULL, NULL, NULL, 0,
                                           0, NULL, NULL, AT(0x300), 32, NULL, 0);
    return 0;
}
