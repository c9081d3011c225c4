package haizea.config.multi;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The part of the Mako language that Haizea's script templates use: a loop over the runs, and values. */
public final class ScriptTemplate {
    public static final List<String> BUILT_IN = List.of("shell", "condor", "slurm");

    private static final int MAX_CHARACTERS = 1 << 16;
    private static final String LOOP_END = "'% endfor'";
    private static final Pattern FOR = Pattern.compile(
            "%\\s*for\\b\\s*+\\(?\\s*(\\w+)\\s*,\\s*(\\w+)\\s*+\\)?\\s*in\\s+configs\\s*:\\s*(#.*)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern END_FOR = Pattern.compile("%\\s*end\\s*for\\s*(#.*)?", Pattern.CASE_INSENSITIVE);

    /** What a template is told of a run. */
    public record Config(String name, Path file) {}

    private final String source;
    private final List<String> lines;
    private final Quoting quoting;

    private ScriptTemplate(String source, String text) {
        this.source = source;
        lines = text.replace('\u00a0', ' ').lines().toList();
        quoting = new Quoting(text);
    }

    public static ScriptTemplate read(Path file) {
        String text = InputFiles.wholeText(file, "template", MAX_CHARACTERS);
        if (text.isBlank()) {
            throw new InputException(new Place(file, 0), "the template is empty");
        }
        return new ScriptTemplate(file.toString(), text);
    }

    public static ScriptTemplate builtIn(String name) {
        return new ScriptTemplate(
                name, Uncheck.get(() -> IOUtils.toString(ScriptTemplate.class.getResource(name + ".template"), UTF_8)));
    }

    public String render(List<Config> configs, Map<String, String> values) {
        StringBuilder script = new StringBuilder();
        for (int at = 0; at < lines.size(); at++) {
            Matcher loop = FOR.matcher(control(at));
            if (!loop.matches()) {
                render(at, values, script);
                continue;
            }
            int end = endOfLoop(at);
            Map<String, String> inLoop = new HashMap<>(values);
            for (int index = 0; index < configs.size(); index++) {
                inLoop.put(loop.group(1), configs.get(index).name());
                inLoop.put(loop.group(2), configs.get(index).file().toString());
                inLoop.put("loop.index", Integer.toString(index));
                for (int inner = at + 1; inner < end; inner++) {
                    render(inner, inLoop, script);
                }
            }
            at = end;
        }
        return script.toString();
    }

    private String control(int at) {
        return lines.get(at).strip();
    }

    private int endOfLoop(int start) {
        for (int at = start + 1; at < lines.size(); at++) {
            if (END_FOR.matcher(control(at)).matches()) {
                return at;
            }
        }
        throw new InputException(new Place(source, start + 1), "this loop has no " + LOOP_END);
    }

    private void render(int at, Map<String, String> values, StringBuilder script) {
        Place place = new Place(source, at + 1);
        String line = lines.get(at);
        String control = control(at);
        if (control.startsWith("##")) {
            return;
        }
        if (control.startsWith("%%")) {
            line = line.replaceFirst("%%", "%");
        } else if (control.startsWith("%") || line.contains("<%")) {
            throw new InputException(
                    place,
                    "cannot follow " + Words.quote(control)
                            + "; a template has '% for configname, configfile in configs:' and " + LOOP_END
                            + ", and no other Python");
        }
        int done = 0;
        for (int open = line.indexOf("${"); open >= 0; open = line.indexOf("${", done)) {
            int close = line.indexOf('}', open);
            if (close < 0) {
                throw new InputException(place, "a ${ has no closing }");
            }
            script.append(line, done, open)
                    .append(value(line.substring(open + 2, close), values, line.substring(0, open), place));
            done = close + 1;
        }
        // As in Mako, a last backslash joins the next line to this one.
        boolean joined = line.endsWith("\\");
        script.append(line, done, line.length() - (joined ? 1 : 0)).append(joined ? "" : "\n");
    }

    private String value(String expression, Map<String, String> values, String before, Place place) {
        String[] parts = expression.split("\\|", 2);
        String name = parts[0].strip();
        String value = values.get(name);
        if (value == null) {
            String suggestion = Words.suggestion(name, values.keySet());
            throw new InputException(
                    place,
                    "there is no value " + Words.quote(name) + " here"
                            + (suggestion.isEmpty() ? "; write a shell's own variable without braces" : suggestion));
        }
        try {
            return parts.length > 1 ? Quoting.filtered(value, parts[1].strip()) : quoting.unfiltered(value, before);
        } catch (IllegalArgumentException e) {
            throw new InputException(place, name + " is " + Words.quote(value) + ": " + e.getMessage());
        }
    }
}
