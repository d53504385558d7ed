//! Sets of cells, flat or in layers.

/// A row and a column, counted from 0.
pub type Cell = (usize, usize);
/// A layer, a row and a column, counted from 0, so that points sort in reading order. A flat shape lies in layer 0.
pub type Point = [usize; 3];

/// The most cells in a shape, and the most rows, columns or layers that it may span.
const MOST_CELLS: usize = 1_000_000;
const LONGEST_SIDE: usize = 10_000;

/// The cells do not make a shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shape has from 1 to {MOST_CELLS} cells, within {LONGEST_SIDE} rows, columns and layers")]
#[non_exhaustive]
pub struct ShapeError;

/// A set of cells, moved so that it touches row 0, column 0 and layer 0. It may have holes, or be in parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    points: Vec<Point>,
    cells: Vec<Cell>,
    /// The layers, rows and columns that it spans.
    pub(crate) extent: Point,
}

/// The least of each coordinate.
fn corner(points: &[Point]) -> Point {
    [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).min().unwrap_or(0))
}

impl Shape {
    /// The flat shape of these cells.
    ///
    /// # Errors
    /// If there are none or more than a million, or they span more than 10,000 rows or columns.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Result<Self, ShapeError> {
        Self::solid(cells.into_iter().map(|(row, column)| [0, row, column]))
    }

    /// The shape of these points.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn solid(points: impl IntoIterator<Item = Point>) -> Result<Self, ShapeError> {
        let mut points: Vec<Point> = points.into_iter().take(MOST_CELLS + 1).collect();
        if !(1..=MOST_CELLS).contains(&points.len()) {
            return Err(ShapeError);
        }

        let corner = corner(&points);
        let mut extent = [0; 3];
        for point in &mut points {
            for axis in 0..3 {
                point[axis] -= corner[axis];
                if point[axis] >= LONGEST_SIDE {
                    return Err(ShapeError);
                }
                extent[axis] = extent[axis].max(point[axis] + 1);
            }
        }

        points.sort_unstable();
        points.dedup();
        Ok(Self {
            cells: points
                .iter()
                .map(|&[_, row, column]| (row, column))
                .collect(),
            points,
            extent,
        })
    }

    /// A full rectangle.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        Self::cuboid(rows, columns, 1)
    }

    /// A full box: a [`rectangle`](Self::rectangle) in so many layers.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn cuboid(rows: usize, columns: usize, layers: usize) -> Result<Self, ShapeError> {
        let cells = rows.saturating_mul(columns).saturating_mul(layers);
        Self::solid((0..cells).map(|at| [at / columns / rows, at / columns % rows, at % columns]))
    }

    /// The cells in reading order, one layer after another.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The same, without their layers.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The rows and the columns that it spans.
    pub fn size(&self) -> (usize, usize) {
        (self.extent[1], self.extent[2])
    }

    /// The layers that it spans: 1 if it is flat.
    pub fn layers(&self) -> usize {
        self.extent[0]
    }

    /// The position of a cell in [`points`](Self::points).
    pub(crate) fn position(&self, point: Point) -> Option<usize> {
        self.points.binary_search(&point).ok()
    }

    /// A line for each row, made of what `draw` gives for each place in it, and a line of `=` between the layers.
    pub(crate) fn picture(&self, width: usize, draw: impl Fn(Point) -> String) -> String {
        let [layers, rows, columns] = self.extent;
        let mut text = String::new();
        for layer in 0..layers {
            if layer > 0 {
                text += &"=".repeat(width * columns);
                text.push('\n');
            }
            for row in 0..rows {
                for column in 0..columns {
                    text += &draw([layer, row, column]);
                }
                text.push('\n');
            }
        }
        text
    }
}

/// The six points that share a face with this one. Those before the first layer, row or column lie far outside any shape.
pub(crate) fn neighbours([layer, row, column]: Point) -> [Point; 6] {
    [
        [layer.wrapping_sub(1), row, column],
        [layer.wrapping_add(1), row, column],
        [layer, row.wrapping_sub(1), column],
        [layer, row.wrapping_add(1), column],
        [layer, row, column.wrapping_sub(1)],
        [layer, row, column.wrapping_add(1)],
    ]
}
