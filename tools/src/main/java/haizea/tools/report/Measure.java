package haizea.tools.report;

/**
 * A figure by which runs are compared.
 *
 * @param unit {@code s}, {@code %} or empty
 * @param isMain whether it is shown without being asked for
 */
record Measure(String name, String unit, boolean isMain) {
    String heading() {
        return unit.isEmpty() ? name : name + " (" + unit + ")";
    }
}
