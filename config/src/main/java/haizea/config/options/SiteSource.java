package haizea.config.options;

import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.formats.text.Values;
import haizea.formats.xml.SiteXml;
import haizea.formats.xml.XmlBinder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Where the hosts are described. */
public sealed interface SiteSource {
    record InTrace() implements SiteSource {}

    record InFile(Path file) implements SiteSource {}

    record Given(Site site) implements SiteSource {}

    /** The site, unless it is left to the trace. */
    default Optional<Site> load(Configuration config, Consumer<String> warnings) {
        if (this instanceof InFile source) {
            return Optional.of(read(config.inputFile(Options.RESOURCES, source.file), warnings));
        }
        return this instanceof Given given ? Optional.of(given.site) : Optional.empty();
    }

    static Site read(Path file, Consumer<String> warnings) {
        return new XmlBinder(file.toString(), warnings)
                .read(file, SiteXml.class)
                .toSite();
    }

    static SiteSource parse(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        if (lowerCase.equals("in-tracefile")) {
            return new InTrace();
        }
        if (lowerCase.startsWith("file:")) {
            return new InFile(Values.path(text.substring("file:".length()).strip()));
        }
        String[] words = text.split("[\\s,]+", 2);
        Map<String, Long> amounts = Values.amounts(words.length > 1 ? words[1] : "");
        if (amounts.isEmpty()) {
            throw new IllegalArgumentException("expected in-tracefile, file:PATH, or such as 4 CPU:100 Memory:1024");
        }
        return new Given(new Site(Nodes.of((int) Values.whole(words[0], 1, Nodes.MAX_COUNT), new Capacity(amounts))));
    }
}
