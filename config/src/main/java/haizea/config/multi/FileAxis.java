package haizea.config.multi;

import haizea.config.ini.Option;
import haizea.config.options.Configuration;
import haizea.config.options.Layer;
import haizea.config.options.Options;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.trace.Trace;
import haizea.formats.xml.FileAttributes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The traces, injections or annotations of a multi-configuration.
 *
 * @param word begins the names of its options in {@code [multi]}
 */
record FileAxis(String word, String attribute, String separator, Option<Path> option) {
    static final List<FileAxis> ALL = List.of(
            new FileAxis("trace", "tracefile", "_", Options.TRACEFILE),
            new FileAxis("injection", "injectfile", "+", Options.INJECTIONFILE),
            new FileAxis("annotation", "annotationfile", "+", Options.ANNOTATIONFILE));

    /** The attribute of a run without such a file, as Haizea spells it. */
    private static final String NONE = "None";

    private static final Pattern FILE_NAME = Pattern.compile("\"[^\"]+\"|[^\\s\"]*[^\\s\",]");

    /** The files that {@code [multi]} lists, if it does. */
    Optional<Variation> listed(MultiSection multi) {
        String folder = multi.read(word + "dir", dir -> dir + "/").orElse("");
        return multi.find(word + "files").map(list -> {
            List<String> files = new ArrayList<>();
            if (!option.equals(Options.TRACEFILE) && !multi.isYes("skip-no-" + word)) {
                files.add(NONE);
            }
            FILE_NAME
                    .matcher(list.text())
                    .results()
                    .map(match -> match.group().replace("\"", ""))
                    .forEach(name -> files.add(name.startsWith("/") || name.startsWith("~/") ? name : folder + name));
            return new Variation(option.name(), List.of(option), files, list.place());
        });
    }

    Axis of(List<String> files, Place place, Path source, Consumer<String> warnings) {
        // Haizea cuts a name at its first dot, and lets runs that then have one name overwrite each other.
        boolean shortNamesDiffer =
                files.stream().map(file -> stem(file, "\\..*")).distinct().count() == files.size();
        List<Axis.Point> points = new ArrayList<>();
        for (String written : files) {
            if (written.equalsIgnoreCase(NONE)) {
                points.add(new Axis.Point("", Map.of(attribute, NONE), Layer.EMPTY.with(option, "", place)));
                continue;
            }
            Configuration alone = Configuration.of(source, Layer.EMPTY.with(option, written, place), warnings);
            Path file = alone.inputFile(option, alone.get(option));
            Map<String, String> attributes = new LinkedHashMap<>();
            attributes.put(attribute, written);
            labels(file, warnings).forEach(attributes::putIfAbsent);
            points.add(new Axis.Point(
                    separator + stem(written, shortNamesDiffer ? "\\..*" : "\\.[^.]*(\\.gz)?$"),
                    attributes,
                    Layer.EMPTY.with(option, file.toAbsolutePath().toString(), place)));
        }
        return new Axis(points);
    }

    private static String stem(String file, String ending) {
        return file.substring(file.lastIndexOf('/') + 1).replaceFirst(ending, "");
    }

    private Map<String, String> labels(Path file, Consumer<String> warnings) {
        try {
            if (option.equals(Options.ANNOTATIONFILE)) {
                return FileAttributes.ofAnnotations(file);
            }
            return Trace.isSwf(file) || Recipes.isRecipe(file) ? Map.of() : FileAttributes.ofWorkload(file);
        } catch (InputException e) {
            // The runs that do not need this file can still go ahead.
            warnings.accept(String.valueOf(e.getMessage()));
            return Map.of();
        }
    }
}
