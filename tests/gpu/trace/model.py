"""A PyTorch model that knows nothing of tracing.

It writes, to the file that it is given, where each tensor lies and a hash of its bits.
"""

import hashlib
import json
import sys
from pathlib import Path

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

tensors = {}


def keep(name, tensor):
    """Also its gradient. Being kept, no two of them share an address."""
    tensors[name] = tensor
    if tensor.requires_grad:
        tensor.register_hook(lambda grad: tensors.update({f"d{name}": grad}))
    return tensor


def random(name, *shape, dtype=torch.float32):
    return keep(name, torch.randn(shape, device="cuda", dtype=dtype).requires_grad_())


def layer(prefix, module):
    for name, tensor in module.cuda().state_dict(keep_vars=True).items():
        keep(f"{prefix}.{name}", tensor)
    return module


def sequence_model():
    convolve = layer("conv", nn.Conv2d(16, 32, 3, padding=1, bias=False))
    normalize = layer("norm", nn.BatchNorm2d(32))
    remember = layer("lstm", nn.LSTM(32, 48))
    features = keep("features", convolve(random("image", 8, 16, 12, 10)))
    normal = keep("normal", normalize(features))
    steps = keep("steps", normal.mean(3).permute(2, 0, 1).contiguous())
    keep("states", remember(steps)[0]).square().sum().backward()


def attention():
    given = [random(name, 2, 4, 128, 64, dtype=torch.float16) for name in "qkv"]
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        attended = keep("attended", nn.functional.scaled_dot_product_attention(*given))
    attended.backward(torch.randn_like(attended))


def facts(tensor):
    bits = tensor.detach().cpu().contiguous().numpy().tobytes()
    return {
        "address": hex(tensor.data_ptr()),
        "bytes": tensor.nbytes,
        "shape": tensor.shape,
        "hash": hashlib.sha256(bits).hexdigest(),
    }


torch.manual_seed(0)
torch.backends.cudnn.deterministic = True
sequence_model()
attention()
Path(sys.argv[1]).write_text(json.dumps({k: facts(v) for k, v in tensors.items()}))
