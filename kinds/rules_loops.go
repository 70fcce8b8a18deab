package kinds

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// keepLoopsLinear spares a loop the square of its length in time, and leaves its value and its cost as they are.
//
// cel-go's cost tracker leaves two values on its stack in each turn, and searches the whole stack at most steps.
// An || is free, and cuts the stack back to the last value with the ID of each operand. So a loop's condition
// becomes "condition || false", where the false has the ID of the || itself, whose last value is of the turn before.
func keepLoopsLinear(checked *ast.AST) {
	build, id := ast.NewExprFactory(), ast.MaxID(checked)
	ast.PostOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.ComprehensionKind {
			return
		}
		id++
		loop := e.AsComprehension()
		condition := build.NewCall(id, operators.LogicalOr, loop.LoopCondition(), build.NewLiteral(id, types.False))
		e.SetKindCase(build.NewComprehensionTwoVar(e.ID(), loop.IterRange(), loop.IterVar(), loop.IterVar2(),
			loop.AccuVar(), loop.AccuInit(), condition, loop.LoopStep(), loop.Result()))
	}))
}
