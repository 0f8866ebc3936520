// Written by cudnngen. Do not edit.
package cudnngen.cudnn.graph;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.loader.Native;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The tensors of a plan. In its JSON they are one more member, a string of the form
 * {@code 1;role:id:type:alignment:shape:strides[:value];...}, where 1 is the format.
 */
final class Signature {
    private static final String FORMAT = "1";
    private static final int SCRATCH_ALIGNMENT = 256;
    private static final String MEMBER = "\"cudnngen\"\\s*:\\s*\"([^\"]*)\"";
    private static final Pattern MEMBER_AND_COMMA = Pattern.compile(MEMBER + "\\s*,|,\\s*" + MEMBER);

    final List<Tensor> inputs;
    final List<Tensor> outputs;
    final List<Scalar> scalars;
    final List<Tensor> scratch;

    Signature(List<Tensor> inputs, List<Tensor> outputs, List<Scalar> scalars, List<Tensor> scratch) {
        this.inputs = List.copyOf(inputs);
        this.outputs = List.copyOf(outputs);
        this.scalars = List.copyOf(scalars);
        this.scratch = List.copyOf(scratch);
    }

    /** Where each scratch tensor starts in the workspace, and last, where the library's own part does. */
    long[] workspaceOffsets() {
        long[] offsets = new long[scratch.size() + 1];
        for (int index = 0; index < scratch.size(); index++) {
            long blocks = (scratch.get(index).bytes - 1) / SCRATCH_ALIGNMENT + 1;
            offsets[index + 1] = offsets[index] + blocks * SCRATCH_ALIGNMENT;
        }
        return offsets;
    }

    /** The inputs, and then the outputs. */
    Tensor[] arrays() {
        return Lists.join(inputs, outputs).toArray(new Tensor[0]);
    }

    /** For messages: what each of the {@link #arrays} is. */
    String[] labels() {
        String[] labels = new String[inputs.size() + outputs.size()];
        Arrays.setAll(labels, index -> index < inputs.size() ? "input " + index : "output " + (index - inputs.size()));
        return labels;
    }

    String addTo(String json) {
        StringJoiner entries = new StringJoiner(";").add(FORMAT);
        inputs.forEach(each -> entries.add(entry("in", each)));
        outputs.forEach(each -> entries.add(entry("out", each)));
        scalars.forEach(each -> entries.add(entry("value", each.tensor) + ":" + decimal(each.value)));
        scratch.forEach(each -> entries.add(entry("scratch", each)));
        return "{\"cudnngen\":\"" + entries + "\"," + json.substring(json.indexOf('{') + 1);
    }

    static String removeFrom(String json) {
        return MEMBER_AND_COMMA.matcher(json).replaceFirst("");
    }

    static Signature read(String json) {
        Matcher found = MEMBER_AND_COMMA.matcher(json);
        if (!found.find()) {
            throw new IllegalArgumentException("this is not a plan that toJson wrote: it has no \"cudnngen\" key");
        }
        String[] entries = found.group(found.group(1) != null ? 1 : 2).split(";", -1);
        if (!entries[0].equals(FORMAT)) {
            throw new IllegalArgumentException("this plan has format " + entries[0] + ", and needs newer bindings");
        }
        Map<String, List<Tensor>> byRole =
                Map.of("in", new ArrayList<>(), "out", new ArrayList<>(), "scratch", new ArrayList<>());
        List<Scalar> scalars = new ArrayList<>();
        Set<Long> uids = new HashSet<>();
        for (String entry : Arrays.copyOfRange(entries, 1, entries.length)) {
            String[] fields = entry.split(":", -1);
            try {
                if (fields.length == 7 && fields[0].equals("value")) {
                    scalars.add(new Scalar(tensor(fields), number(fields[6])));
                } else if (fields.length == 6 && byRole.containsKey(fields[0])) {
                    byRole.get(fields[0]).add(tensor(fields));
                } else {
                    throw new IllegalArgumentException("it has the wrong fields");
                }
                if (!uids.add(Long.parseLong(fields[1]))) {
                    throw new IllegalArgumentException("an earlier entry has its id");
                }
            } catch (IllegalArgumentException fault) {
                throw new IllegalArgumentException("this plan's entry '" + entry + "' is damaged", fault);
            }
        }
        if (byRole.get("out").isEmpty()) {
            throw new IllegalArgumentException("this plan is damaged: it has no outputs");
        }
        return new Signature(byRole.get("in"), byRole.get("out"), scalars, byRole.get("scratch"));
    }

    private static String entry(String role, Tensor tensor) {
        String numbers = tensor.uid + ":" + tensor.dataType.value() + ":" + tensor.alignment;
        return String.join(":", role, numbers, listed(tensor.shape), listed(tensor.strides));
    }

    private static Tensor tensor(String[] fields) {
        long uid = Long.parseLong(fields[1]);
        DataType dataType = DataType.of(Integer.parseInt(fields[2]));
        int alignment = Integer.parseInt(fields[3]);
        return new Tensor(null, uid, dataType, numbers(fields[4]), numbers(fields[5]), alignment, false);
    }

    private static String listed(long[] numbers) {
        return Arrays.stream(numbers).mapToObj(Long::toString).collect(Collectors.joining(","));
    }

    private static long[] numbers(String text) {
        return Arrays.stream(text.split(",", -1)).mapToLong(Long::parseLong).toArray();
    }

    private static String decimal(double value) {
        return Double.toString(value).replace("Infinity", "inf").replace("NaN", "nan");
    }

    private static double number(String text) {
        return Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN"));
    }
}
