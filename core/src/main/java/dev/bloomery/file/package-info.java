/** Filter files whose kind is not known in advance. */
package dev.bloomery.file;
