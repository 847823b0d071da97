/** How values become keys, in the command, Spring and Spark alike. It is not API. */
@NullMarked
package dev.bloomery.screening.internal;

import org.jspecify.annotations.NullMarked;
