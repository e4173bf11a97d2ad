package wire

import (
	"testing"

	"github.com/tsuna/gohbase/pb"
	"pgregory.net/rapid"

	"hsql/store"
)

// Whatever passes the check can be walked, since the rest of hsql walks blocks unchecked.
func TestDamagedCellsAreRefusedOrHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.SliceOfN(rapid.Byte(), 0, 5)
		count := rapid.IntRange(1, 3).Draw(t, "cells")
		var block store.Block
		for range count {
			block = block.Append(&store.Cell{Row: part.Draw(t, "row"), Family: part.Draw(t, "family"), Qualifier: part.Draw(t, "qualifier"), Value: part.Draw(t, "value")})
		}
		response := &pb.ScanResponse{CellsPerResult: []uint32{uint32(count)}}
		if _, err := ScanReply(response, block); err != nil {
			t.Fatal(err)
		}
		if _, err := ScanReply(response, block[:rapid.IntRange(0, len(block)-1).Draw(t, "end")]); err == nil {
			t.Fatal("a block that was cut short passed")
		}
		block = block[:len(block):len(block)]
		for at := range block {
			intact := block[at]
			block[at] = rapid.Byte().Draw(t, "damage")
			if _, err := ScanReply(response, block); err == nil {
				walked := 0
				for range block.Cells() {
					walked++
				}
				if walked != count {
					t.Fatalf("walked %d of %d cells", walked, count)
				}
			}
			block[at] = intact
		}
	})
}

func TestSilenceIsNoSuccess(t *testing.T) {
	region := &pb.RegionSpecifier{}
	var multi Multi
	multi.AddGet(region, &pb.Get{})
	guarded := &store.Mutation{
		Key:   []byte("k"),
		Edits: []store.Edit{{Kind: store.Put, Column: store.Column{Family: "d"}}},
		If:    store.CellIs{Column: store.Column{Family: "d"}},
	}
	if err := multi.AddMutation(region, guarded, 1); err != nil {
		t.Fatal(err)
	}
	results, err := multi.Results(&pb.MultiResponse{RegionActionResult: []*pb.RegionActionResult{{}, {}}}, nil)
	if err != nil || results[0].Err == nil || results[1].Err == nil {
		t.Errorf("got %+v and %v, want an error for each operation", results, err)
	}
}
