package haizea.config.multi;

import haizea.config.options.Layer;
import java.util.List;
import java.util.Map;

/** One way in which runs differ. A multi-configuration stands for every combination of a point from each axis. */
record Axis(List<Point> points) {
    /**
     * @param namePart what it adds to a run's name, with its separator in front
     * @param options what it sets
     */
    record Point(String namePart, Map<String, String> attributes, Layer options) {}
}
