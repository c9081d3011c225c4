/** OpenNebula's VM templates, and the {@code HAIZEA} attribute in them. */
@NullMarked
package haizea.formats.template;

import org.jspecify.annotations.NullMarked;
