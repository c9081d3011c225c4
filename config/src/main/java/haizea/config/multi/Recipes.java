package haizea.config.multi;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.ini.IniFile;
import haizea.formats.io.InputFiles;
import haizea.formats.xml.FileAttributes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** The traces that are drawn for a sweep: one for each recipe and seed, which all policies then share. */
public final class Recipes {
    /** What {@code haizea-lwf-generate} does. */
    public interface Generator {
        /** Without a seed, the recipe's own is meant. */
        void draw(Path recipe, Optional<String> seed, Path trace);
    }

    record Drawn(Path trace, Map<String, String> attributes) {}

    private final Path folder;
    private final Generator generator;
    private final Map<Path, Drawn> drawn = new HashMap<>();

    Recipes(Path folder, Generator generator) {
        this.folder = folder;
        this.generator = generator;
    }

    static boolean isRecipe(Path file) {
        return InputFiles.lowerCaseName(file).endsWith(".recipe");
    }

    /** The name has a hash of the recipe, so that an edit never changes a trace that earlier runs name. */
    Drawn draw(Path recipe, Optional<String> seed) {
        byte[] text = InputFiles.wholeText(recipe, "recipe", 1 << 20).getBytes(UTF_8);
        String name = String.valueOf(recipe.getFileName()).replaceFirst("\\.\\w+$", "") + "-"
                + DigestUtils.sha256Hex(text).substring(0, 8)
                + seed.map(value -> "-seed" + value).orElse("");
        return drawn.computeIfAbsent(folder.resolve(name + ".lwf"), trace -> {
            generator.draw(recipe, seed.or(() -> repeatableSeed(recipe)), trace);
            return new Drawn(trace, FileAttributes.ofWorkload(trace));
        });
    }

    /** The generator would otherwise choose a new seed each time, and no result would stay up to date. */
    private static Optional<String> repeatableSeed(Path recipe) {
        IniFile ini = IniFile.read(recipe, warning -> {});
        return ini.entries("general").containsKey(Variation.SEED) ? Optional.empty() : Optional.of("0");
    }
}
