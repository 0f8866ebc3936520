// Written by cudnngen. Do not edit.
package cudnngen.cudnn.graph;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.loader.Native;

/** A description of a GPU, for which plans can be built on a machine that has none. */
public final class Device {
    final BackendDescriptor descriptor;

    private Device(BackendDescriptor descriptor) {
        this.descriptor = descriptor.backendFinalize();
    }

    /** Describes the GPU that this thread uses. */
    public static Device current() {
        return new Device(blank().setI32(Backend.DEVICE_PROPERTIES_DEVICE_ID, new Driver().currentDevice()));
    }

    /** Reads what {@link #toJson} wrote. */
    public static Device fromJson(String text) {
        return new Device(blank().setString(Backend.DEVICE_PROPERTIES_JSON, jsonObject(text, "a device")));
    }

    /** Gives the description, in the library's own format. */
    public synchronized String toJson() {
        return descriptor.getString(Backend.DEVICE_PROPERTIES_JSON);
    }

    /** The text without the byte order mark that some editors add. */
    static String jsonObject(String text, String what) {
        String object = Draft.given(text, "text").replaceFirst("^\\uFEFF", "").strip();
        if (!object.startsWith("{") || !object.endsWith("}")) {
            throw new IllegalArgumentException("this is not the JSON of " + what + ", or it is cut short");
        }
        return object;
    }

    private static BackendDescriptor blank() {
        if (Backend.DEVICE_PROPERTIES == null) {
            throw Backend.unsupported("this release cannot describe a device");
        }
        return new BackendDescriptor(Backend.DEVICE_PROPERTIES);
    }
}
