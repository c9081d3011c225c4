/** Haizea's XML formats. The JAXB classes here are their one definition, for reading and for writing. */
@NullMarked
package haizea.formats.xml;

import org.jspecify.annotations.NullMarked;
